import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { Scenario } from "../../examples/scenario.mjs";
import { opened } from "../github/stories.ts";
import { expectGate, FIX, oneTask, posix, SHOP, shop, TAX, tests } from "../proof/shop.ts";

const TEAM = "testCommand: node --test\ngate:\n  rules: {no-ledger: note}\n";
const untestedFix = (config = TEAM, files = {}) => shop(files, config).write(FIX.source).commit();
/** These stories are about which files count, so their suite is instant. */
const quickShop = (files, more = "") => shop(files, `testCommand: exit 0\n${more}`);

describe("a pull request with no ledger", () => {
  test("is proven by its tests, and a config with no level still requires a ledger", () => {
    const repo = shop()
      .write({ ...FIX.tests, ...FIX.source })
      .commit();
    const { tasks, functions } = expectGate(repo, { blocks: ["no-ledger"], proofs: ["proven"] });
    expect(tasks).toMatchObject([{ work: null, risk: "low", verify: "node --test" }]);
    expect(functions).toMatchObject([{ name: "tax", status: "tested", work: null }]);
  });

  test("is blocked with no test, needs no sp command, and passes with a reason", () => {
    const repo = untestedFix();
    const blocked = expectGate(repo, { blocks: ["passes-without-change"], proofs: ["failed"] });
    expect(blocked.findings[0].fix).toMatch(/^Write a test.*`Test-first: no - <why>`/);
    repo.commit("Explain\n\nTest-first: no - refunds are checked by hand");
    const { findings } = expectGate(repo, { warnings: ["exception"], proofs: ["exempt"] });
    expect(findings[0].message).toContain("refunds are checked by hand");
  });

  test("takes the reason from the description, and a risky path needs an approval", async () => {
    const { github, check } = await opened(untestedFix(`${TEAM}riskPaths: {src: normal}\n`));
    github.pull.body = "<!-- Test-first: no - an example -->\nTest-first: no - <why>";
    expect((await check()).blocks).toEqual(["approval-missing", "passes-without-change"]);
    github.pull.body = "Fixes refunds.\r\n\r\n**Test-first:** no – checked by hand\r\n";
    expect((await check()).blocks).toEqual(["approval-missing"]);
  });

  test("cannot relax its own gate, and in advise mode always passes", () => {
    const relaxed = "testCommand: exit 0\ngate: {mode: advise}\npaths: {only: [lib]}\n";
    const repo = quickShop().write({
      ...FIX.source,
      ".gitattributes": "src/* linguist-generated\n",
      ".superpowers/config.yml": relaxed,
    });
    expect(repo.commit().gate().blocks).toContain("no-ledger");

    const advised = quickShop({}, "gate: {mode: advise}\n").write(FIX.source).commit();
    const { code, stdout } = advised.sp("gate");
    expect([code, stdout]).toEqual([0, expect.stringContaining("would have blocked")]);
  });

  test("is left alone outside paths.only", () => {
    const repo = shop({}, "testCommand: exit 1\npaths: {only: [lib]}\n");
    expect(repo.write(FIX.source).commit().gate()).toMatchObject({ findings: [], runs: [] });
  });

  test("needs no config, and runs the detected test command", () => {
    const repo = Scenario.empty(SHOP).commit();
    repo.git("switch", "-qc", "work");
    const { runs } = expectGate(repo.write({ ...FIX.tests, ...FIX.source }).commit(), {
      proofs: ["proven"],
    });
    expect(runs[0].command).toBe("npm test");
    expect(repo.write({ "package.json": null }).commit().sp("gate").stderr).toContain("--test-cmd");
  });
});

describe("nothing needs proof", () => {
  test("in comments, formatting, generated files, lockfiles, images or a docs site", () => {
    const repo = quickShop({
      ".gitattributes": "src/gen/** linguist-generated=true\n",
      "src/gen/api.js": "export const a = 1;\n",
      "src/version.js": 'export const VERSION = "1.2.3";\n',
      "bin/go.sh": "# teh script\necho '# hi'\n",
      "lib/a.cc": "int a() {\n  return 1;  // one\n}\n",
      "site/.vitepress/config.js": "export default {};\n",
      "site/page.js": 'import { dark } from "./theme.js";\n',
      "api/setup.py": "from setuptools import setup\nsetup(version='1')\n",
    }).write({
      "src/tax.js": "// Tax.\nexport function tax(price) { return (price * 0.25) }\n",
      "src/gen/api.js": "export const a = 2;\n",
      "src/version.js": 'export const VERSION = "1.3.0";\n',
      "bin/go.sh": "# the script\n\necho '# hi'\n",
      "lib/a.cc": "/* A. */\nint a() {\n    return 1;\n}\n",
      "site/theme.js": "export const dark = true;\n",
      "api/setup.py": "from setuptools import setup\nsetup(version='2')\n",
      ...{ "mix.lock": "2", "img/a.png": "2" },
    });
    expect(expectGate(repo.commit(), { proofs: ["exempt"] }).findings).toEqual([]);
    expect(repo.edit("bin/go.sh", "# hi", "# ho").commit().gate().blocks).toContain("no-ledger");
  });

  test.runIf(posix)("unless the source links to it or imports it", () => {
    const code = (value) => `export const value = ${value};\n`;
    const files = (value) => ({
      "docs/a.txt": `${value}`,
      "examples/b.js": code(value),
      "examples/c.js": code(value),
    });
    const repo = Scenario.empty({
      ...files(1),
      ".superpowers/config.yml": "testCommand: exit 0\n",
      "src/b.js": 'export { value } from "../examples/b.js";\n',
    });
    symlinkSync("../docs", repo.path("src/data"));
    repo.commit().git("switch", "-qc", "work");
    const [task] = repo.write(files(2)).commit().gate().tasks;
    expect(task.files.source).toEqual(["docs/a.txt", "examples/b.js"]);
    expect(repo.json("doctor", "--files").support).toContain("examples/c.js");
    expect(repo.must("doctor", "--files").stdout).toMatch(/^source \(4 files\).*\n {2}docs\/a.txt/);
  });

  test("in an exact revert of work with a ledger, or in landing it again", () => {
    const repo = oneTask(shop({ "src/tax.js": `${"// Filler.\n".repeat(9)}${TAX}` }), {
      ...FIX,
      source: { "src/tax.js": "// Filler.\n".repeat(9) + FIX.source["src/tax.js"] },
    });
    const merge = (branch, next) => {
      repo.git("switch", "-q", "main");
      repo.git("merge", "-q", "--no-ff", "-m", "Merge", branch);
      const merged = repo.git("rev-parse", "HEAD");
      repo.edit("src/tax.js", "// Filler.", `// Since ${branch}.`).commit();
      repo.git("switch", "-qc", next);
      repo.git("revert", "--no-edit", "-m", "1", merged);
    };
    merge("work", "undo");
    expect(expectGate(repo, { proofs: ["exempt"] }).tasks[0].proofNote).toContain("exact revert");
    const more = repo.copy().edit("src/tax.js", "0.25", "1 / 4").commit();
    expect(more.gate().blocks).toContain("ledger-invalid");
    merge("undo", "redo");
    expect(expectGate(repo, { proofs: ["exempt"] }).findings).toEqual([]);
  });
});

test("code that changes after its task closed is judged, and a formatter's run is a note", () => {
  const repo = shop();
  repo.must("quick", "Refunds", "--risk", "low");
  repo.write(FIX.tests).must("test", 1, "--expect", "fail");
  repo.write(FIX.source).must("test", 1, "--expect", "pass");
  repo.must("done", 1);
  // The version that the task left is never committed.
  repo.edit("src/tax.js", "(price < 0) return 0;", "(price<0)\n    return 0").finish();
  const formatted = expectGate(repo.clone(), { proofs: ["proven"] });
  expect(formatted.findings).toMatchObject([{ rule: "stale-review", level: "note" }]);

  repo.write({ "src/tax.js": `${repo.read("src/tax.js")}export const vat = (a) => a * 1.2;\n` });
  const { warnings, tasks, functions } = repo.commit().clone().gate();
  expect(warnings).toEqual(expect.arrayContaining(["stale-review", "untested-code"]));
  expect(tasks.map(({ work }) => work === null)).toEqual([false, true]);
  expect(functions).toContainEqual(expect.objectContaining({ name: "vat", status: "unreached" }));
});

test("sp audit judges merged changes with no set-up, and writes nothing", () => {
  const repo = Scenario.empty(SHOP).commit("Start");
  repo.write({ ...FIX.tests, ...FIX.source }).commit("Refunds have no tax");
  repo.write({ "README.md": "Shop\n" }).commit("Say what it is");
  repo.edit("src/tax.js", "price < 0", "price < 0 || price > 99").commit("No tax on luxuries");
  repo.write({ "test/db.test.js": 'import "pg";\n' }).commit("Test the database");
  const { changes } = repo.json("audit", "--test-cmd", "node --test");
  expect(changes.map(({ title, verdict, proof }) => [title, verdict, proof])).toEqual([
    ["Test the database", "not-checked", "not-checked"],
    ["No tax on luxuries", "blocked", "failed"],
    ["Say what it is", "pass", "exempt"],
    ["Refunds have no tax", "pass", "proven"],
  ]);
  expect(repo.git("status", "--porcelain", "--ignored")).toBe("");

  repo.git("reset", "-q", "--hard", "HEAD~1");
  const { stdout, code } = repo.sp("audit", "--last", 2, "--test-cmd", "node --test");
  expect(code).toBe(0);
  expect(stdout).toMatch(/No tax on luxuries +blocked +1 of 1 +passes-without-change\n/);
  expect(stdout).toContain("Of 2 changes, 1 would pass, 0 would pass with things to review and 1");
});

test("a change with nothing to mutate is weak if its test asserts nothing", () => {
  const index = { "src/index.js": 'export * from "./tax.js";\n' };
  const repo = shop({}, TEAM).write({
    ...index,
    ...tests("index", "tax", { "has tax": "tax(8)" }),
  });
  expectGate(repo.commit(), { warnings: ["weak-proof"], proofs: ["weak"] });
});
