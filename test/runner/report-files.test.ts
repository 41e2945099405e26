import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Scenario } from "../../examples/scenario.mjs";
import { recordings } from "./recordings.ts";

/** A runner that prints nothing, and writes its results to the file that it is given. */
const RUNNER = `
const fs = require("node:fs");
const cases = Object.entries(require("./cases.cjs")).map(([name, run]) => {
  try {
    run();
    return '<testcase classname="fee" name="' + name + '"/>';
  } catch ({ name: type, message }) {
    process.exitCode = 1;
    const failure = '<failure type="' + type + '">' + message + "</failure>";
    return '<testcase classname="fee" name="' + name + '">' + failure + "</testcase>";
  }
});
fs.mkdirSync("out", { recursive: true });
fs.writeFileSync("out/report.xml", "<testsuite>" + cases.join("") + "</testsuite>");
`;
const CONFIG = "testCommand: node test/run.cjs\ntestReports: out/*.xml\n";
const cases = (body) => ({
  "test/cases.cjs": `const { equal } = require("node:assert");\nexports.caps = () => ${body};\n`,
});
const CAPS = cases('equal(require("../src/fee.cjs").fee(100), 500)');
const FEE = { "src/fee.cjs": "exports.fee = (days) => Math.min(days * 25, 500);\n" };
const project = (files = {}, config = CONFIG) =>
  Scenario.create({ "test/run.cjs": RUNNER, "test/cases.cjs": "", ...files }, config);

describe("with testReports", () => {
  test("a silent runner's tests prove a new function, and leave no file behind", () => {
    const shop = project();
    shop.must("quick", "Cap the fee");
    shop.write(CAPS).must("test", 1, "--expect", "fail");
    const green = shop.write(FEE).must("test", 1, "--expect", "pass", "--match", "fee > caps");
    expect(green.output).toContain("1 test passed");
    shop.must("done", 1);
    expect(shop.finish().git("ls-files", "out")).toBe("");
    // In place, what a confined mutant writes never reaches the checkout.
    for (const flags of [[], ["--in-place"]]) {
      expect(shop.gate(...flags)).toMatchObject({
        tasks: [{ proof: "proven", ownTests: ["fee > caps"] }],
        functions: [{ status: "tested", test: "fee > caps" }],
      });
      expect(shop.git("status", "--porcelain")).toBe("");
    }
  });

  test("an older report is ignored and kept, and a new one is redacted", () => {
    const [stale] = recordings.get("gradle/kinds").reports;
    const shop = project({ ".gitignore": "out\n" }).write({ "out/old.xml": stale });
    shop.must("quick", "Cap the fee");
    const secret = "ghp_Zq7x81LmNo0PqRsT4uVw2xYz5AbCdEfGhIjK";
    const withSecret = shop.at(".", { SHOP_TOKEN: secret });
    withSecret.write(cases("equal(1, 2, process.env.SHOP_TOKEN)"));
    expect(withSecret.must("test", 1, "--expect", "fail").output).toContain("1 test failed");
    const journal = shop.run("sh", ["-c", "cat .superpowers/local/journal/*"]).stdout;
    expect(journal).toContain('"failed":["fee > caps"]');
    expect(journal).toContain("AssertionError: [redacted");
    expect(journal).not.toContain(secret);
    expect([shop.read("out/old.xml"), existsSync(shop.path("out/report.xml"))]).toEqual([
      stale,
      true,
    ]);
  });

  test("Gradle is made to run a test task that it holds to be up to date", () => {
    const report = "build/test-results/test/TEST-shop.FeeTest.xml";
    const [xml] = recordings.get("gradle/pass").reports;
    const config = `testCommand: test -f ${report} || cp xml ${report}\ntestReports: build\n`;
    const shop = project({ ".gitignore": "build\n", xml }, config);
    shop.write({ [report]: xml, "build/test-results/test/binary/results.bin": "\0" });
    shop.must("quick", "Cap the fee");
    expect(shop.must("test", 1, "--expect", "pass").output).toContain("1 test passed");
  });

  test("a branch cannot point the gate at a report of its own", () => {
    const shop = project({}, "testCommand: node test/run.cjs\n");
    shop.write({ ".superpowers/config.yml": CONFIG, ...cases("1") }).commit();
    expect(shop.gate().runs).toMatchObject([{ outcome: "passed", counts: null }]);
  });
});

test("sp test stops a runner that waits for changes, and records nothing", () => {
  const waits = "echo ' FAIL  Tests failed. Watching for file changes...'; sleep 600";
  const shop = project({}, `testCommand: ${JSON.stringify(waits)}\n`);
  shop.must("quick", "Cap the fee");
  const { code, stderr } = shop.sp("test", 1, "--expect", "fail");
  expect([code, stderr]).toEqual([1, expect.stringContaining("is in watch mode")]);
  expect(shop.run("sh", ["-c", "cat .superpowers/local/journal/*"]).stdout).not.toContain('"run"');
});

test("the gate's copy does not get a CMake folder, which would build the original source", () => {
  const shop = project({ ".gitignore": "build\n" }, "testCommand: test ! -e build/Makefile\n");
  shop.write({ "build/CMakeCache.txt": "", "build/Makefile": "", ...cases("1") }).commit();
  expect(shop.gate().runs).toMatchObject([{ outcome: "passed" }]);
});
