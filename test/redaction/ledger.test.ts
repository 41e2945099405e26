import { describe, expect, test } from "vitest";
import { opened } from "../github/stories.ts";
import { expectError } from "../support/checks.ts";
import {
  ALPHABETS,
  leakedParts,
  ledgerText,
  project,
  randomStrings,
  recordedEvents,
} from "./secrets.ts";

const posix = process.platform !== "win32";
const HEADER = `const test = require("node:test");
const assert = require("node:assert");
const { hide } = require("../src/hide.js");
`;
const OLD = { "src/hide.js": "exports.hide = (text) => text;\n" };
const NEW = { "src/hide.js": 'exports.hide = () => "***";\n' };

/** One test for each of the values that `expression` gives. */
function testsOf(expression) {
  const each = 'test("hides " + value, () => assert.equal(hide(value), "***"))';
  return { "test/hide.test.js": `${HEADER}for (const value of ${expression}) ${each};\n` };
}

function finished(scenario, tests) {
  scenario.must("quick", "Hide values");
  return scenario.doTask(1, tests, NEW).finish();
}

const failedNames = (scenario) => recordedEvents(scenario, "run")[0].failed;

function expectProven(scenario) {
  const { blocks, warnings, tasks } = scenario.gate();
  expect({ blocks, warnings, proof: tasks[0].proof }).toEqual({
    blocks: [],
    warnings: [],
    proof: "proven",
  });
}

describe("the name of a test", () => {
  test("names the variable, so CI may have another value for it, or none", () => {
    const scenario = project(OLD).at(".", { API_KEY: "k8Jq2mZx7Lp4", DOOR_PIN: "4821" });
    finished(scenario, testsOf('[process.env.API_KEY + " first", process.env.DOOR_PIN + " last"]'));
    expect(failedNames(scenario)).toEqual([
      "hides [redacted $API_KEY] first",
      "hides [redacted $DOOR_PIN] last",
    ]);
    expectProven(scenario.at(".", { API_KEY: "Zz93hQw1Rt55", DOOR_PIN: undefined }));
  });

  test("stays distinct, and the same after its text has entered the source", () => {
    const scenario = project(OLD);
    scenario.must("quick", "Hide values");
    const values = Array.from({ length: 40 }, (_, n) => 7654321 + n);
    const tests = testsOf("Array.from({ length: 40 }, (_, n) => 7654320 + n + 1)");
    const source = { "src/hide.js": `// ${values.join(" ")}\n${NEW["src/hide.js"]}` };
    scenario.doTask(1, tests, source).finish();
    const [red, green] = recordedEvents(scenario, "run");
    expect(new Set(red.failed).size).toBe(40);
    expect(red.failed.join()).not.toContain("76543");
    expect(green.passed).toEqual(red.failed);
    expectProven(scenario);
  });

  test("keeps a phrase of the test file that happens to contain a password", () => {
    const scenario = project(OLD, { ".env": "DB_PASSWORD=sunflower\n" });
    const body = 'test("hides a sunflower", () => assert.equal(hide("a"), "***"));';
    finished(scenario, { "test/hide.test.js": HEADER + body });
    expect(failedNames(scenario)).toEqual(["hides a sunflower"]);
  });

  test.each([
    ["with no mask", "hides 25937424601"],
    ["with a mask that has no label", "hides [redacted]"],
  ])("is recognised as version 0.1.0 recorded it, %s", (_, name) => {
    const scenario = finished(project(OLD), testsOf("[11 ** 10]"));
    const [ledger] = scenario.ledgers();
    const text = scenario.read(ledger).replaceAll(failedNames(scenario)[0], name);
    expectProven(scenario.write({ [ledger]: text }).commit());
  });
});

describe.runIf(posix)("a command that will be run again", () => {
  const script = { "t.sh": '[ "$1" = /home/feed/rss ] && grep -q new src/a.txt\n' };
  const started = (local = {}) => {
    const scenario = project({ ...script, "src/a.txt": "old\n" }, local, "");
    scenario.must("quick", "Change a");
    return scenario;
  };

  test("is recorded as it was run", () => {
    const scenario = started();
    const command = ["--", "sh", scenario.path("t.sh"), "/home/feed/rss"];
    scenario.must("test", 1, "--expect", "fail", ...command);
    scenario.write({ "src/a.txt": "new\n" }).must("test", 1, "--expect", "pass", ...command);
    scenario.must("test", 1, "--expect", "pass");
    scenario.must("review", 1, "--verdict", "approve");
    scenario.must("done", 1);
    scenario.must("finish", "--", "sh t.sh /home/feed/rss");
    expect(recordedEvents(scenario, "run").map(({ cmd }) => cmd)).toEqual(
      Array(3).fill("sh ./t.sh /home/feed/rss"),
    );
    expect(recordedEvents(scenario, "finish")[0].cmd).toBe("sh t.sh /home/feed/rss");
  });

  test("is refused before it runs when it contains a secret", () => {
    const scenario = started({ ".env": "DB_PASSWORD=hunter\n" });
    for (const secret of ["hunter", "k8Jq2mZx7Lp4Vb9s"]) {
      const command = `echo ${secret} > ran`;
      for (const args of [
        ["test", 1, "--expect", "pass", "--", command],
        ["sync", "--test-cmd", command],
        ["config", "testCommand", command],
      ]) {
        expectError(scenario.sp(...args), 2, "contains a secret", "environment variable");
      }
    }
    scenario.must("rule", 1, "--defer", "Later");
    expectError(scenario.sp("finish", "--", "echo hunter > ran"), 2, "contains a secret");
    expect(scenario.git("status", "--porcelain", "ran")).toBe("");
    expect(ledgerText(scenario)).not.toMatch(/hunter|k8Jq/);
  });

  test("is refused when a relative path cannot replace the project's path", () => {
    const scenario = started();
    const command = `cd src && sh ${scenario.path("t.sh")}`;
    expectError(scenario.sp("test", 1, "--expect", "pass", "--", command), 2, "relative path");
    scenario.must("test", 1, "--expect", "pass", "--", `cd ${scenario.dir} && true`);
    expect(scenario.must("test", 1, "--expect", "pass").stderr).toContain("`cd . && true`");
  });
});

test.runIf(posix)("random secrets reach no committed file, comment or annotation", async () => {
  const random = randomStrings(7919);
  const batch = () =>
    Object.values(ALPHABETS).map((alphabet, n) => random(alphabet, 12 + ((n * 5) % 29)));
  // `unknown` is in no variable: as far as sp can tell, the tests fetch it from a vault.
  const [unknown, typed, exported] = [batch(), batch(), batch()];
  const inEnvFile = Object.values(ALPHABETS).map(() => random(ALPHABETS.base62, 10));
  const vault = project().write({ "vault.json": JSON.stringify([...unknown, ...inEnvFile]) });
  const env = {
    ...Object.fromEntries(exported.map((value, n) => [`SETTING_${n}`, value])),
    VAULT: vault.path("vault.json"),
  };
  const envFile = inEnvFile.map((value, n) => `V${n}=${value}\n`).join("");
  const scenario = project(OLD, { "api/.env": envFile }).at(".", env);
  const values = `[...require(process.env.VAULT),
      ...Array.from({ length: ${exported.length} }, (_, n) => process.env["SETTING_" + n])]`;
  const said = [...typed, ...exported, ...inEnvFile].join(" ");

  scenario.must("quick", `Hide ${typed[0]} and ${inEnvFile[0]}`);
  for (const secret of typed) {
    const fail = ["sh", "-c", 'echo "got $0"; exit 1', secret];
    scenario.must("test", 1, "--expect", "fail", `--match=${secret}`, "--", ...fail);
  }
  scenario.write(testsOf(values)).must("test", 1, "--expect", "fail");
  expect(scenario.sp("done", 1).code).toBe(1);
  scenario.write(NEW).must("test", 1, "--expect", "pass");
  scenario.must("review", 1, "--verdict", "approve", "--by", "agent", "--note", `Saw ${said}`);
  scenario.must("done", 1);
  scenario.finish();
  const honest = await opened(scenario);
  const passed = await honest.check({ env });
  // With the old code back, every test fails in CI and prints its secret.
  const broken = await opened(scenario.write(OLD).commit());
  const blocked = await broken.check({ env });

  expect([passed.code, blocked.code]).toEqual([0, 1]);
  expect(new Set(recordedEvents(scenario, "run").at(-2).failed).size).toBe(3 * exported.length);
  expect(broken.github.comments[0].body).toContain("redacted");
  const published = [passed, blocked].flatMap(({ summary, commands, verdict }) => [
    summary,
    ...commands.flatMap(Object.values),
    JSON.stringify(verdict),
  ]);
  const comments = [honest, broken].map(({ github }) => github.comments[0].body);
  // JSON and Markdown escape punctuation with backslashes.
  const text = [scenario.git("log", "-p"), ...published, ...comments].join("\n");
  for (const secret of [...unknown, ...typed, ...exported, ...inEnvFile]) {
    expect(leakedParts(text.replaceAll("\\", ""), secret.replaceAll("\\", ""))).toEqual([]);
  }
});
