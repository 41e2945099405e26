import fc from "fast-check";
import { expect, test } from "vitest";
import { Scenario } from "../../examples/scenario.mjs";
import { getSetting, setSetting, TEMPLATE } from "../../src/config/edit.ts";
import { parseConfig } from "../../src/config/parse.ts";
import { Refusal } from "../../src/errors.ts";
import { expectError } from "../support/checks.ts";

const CONFIG = ".superpowers/config.yml";
const withConfig = (text) => Scenario.empty({ [CONFIG]: text });
const settings = (scenario) => JSON.parse(scenario.must("config").stdout);

test.each([
  [{ "package.json": '{"scripts":{"test":"vitest"}}' }, "npm test"],
  [{ "package.json": '{"scripts":{"test":"vitest"}}', "pnpm-lock.yaml": "" }, "pnpm test"],
  [
    { "package.json": '{"scripts":{"test":"echo \\"Error: no test specified\\" && exit 1"}}' },
    null,
  ],
  [{ "go.mod": "" }, "go test ./..."],
  [{ "Cargo.toml": "[workspace]\n" }, "cargo test --workspace"],
  [{ "pom.xml": "" }, "mvn -B test"],
  [{ "tests/test_a.py": "" }, expect.stringMatching(/^python3? -m pytest$/)],
  [{ Makefile: "test:\n" }, "make test"],
])("init finds the suite of %j", (files, command) => {
  const scenario = Scenario.empty(files);
  scenario.must("init");
  expect(settings(scenario).testCommand).toEqual(command);
});

const withScript = (test, more) => ({
  "package.json": JSON.stringify({ scripts: { test, ...more } }),
});

test.each([
  [withScript("vitest --run --coverage"), "npx vitest run {files}"],
  [
    { ...withScript("jest --runInBand"), "pnpm-lock.yaml": "" },
    "pnpm exec jest --runInBand {files}",
  ],
  [withScript("node --import=tsx --test"), "node --import=tsx --test {files}"],
  [{ "uv.lock": "" }, "uv run pytest {files}"],
  [withScript("tsc && jest"), null],
  [withScript("jest", { pretest: "tsc" }), null],
  [withScript("mocha --require setup.js test/"), null],
  [{ "go.mod": "" }, null],
])("init finds how to run some test files of %j", (files, command) => {
  const scenario = Scenario.empty(files);
  scenario.must("init");
  expect(settings(scenario).testFilesCommand).toEqual(command);
});

test("init only suggests testFilesCommand for an existing config, and it needs {files}", () => {
  const scenario = withConfig("testCommand: npx jest\n");
  expect(scenario.must("init").stdout).toContain('sp config testFilesCommand "npx jest {files}"');
  expect(scenario.read(CONFIG)).toBe("testCommand: npx jest\n");
  expectError(scenario.sp("config", "testFilesCommand", "npx jest"), 2, "does not contain {files}");
  scenario.write({ [CONFIG]: "testFilesCommand: npx jest\n" });
  expectError(
    scenario.sp("config"),
    1,
    "config.yml:1: `testFilesCommand` does not contain {files}",
  );
});

test("a preset is only values, and a second init keeps what was set", () => {
  const scenario = Scenario.empty();
  scenario.must("init", "--preset", "strict");
  expect(settings(scenario)).toMatchObject({
    enforce: "on",
    gate: { approval: "high" },
    roborev: { ci: "live", enabled: false },
  });
  scenario.must("config", "maxReviewRounds", "5");
  const before = scenario.read(CONFIG);
  scenario.must("init");
  expect(scenario.read(CONFIG)).toBe(before);
  scenario.must("init", "--preset", "solo", "--enforce", "off");
  expect(settings(scenario)).toMatchObject({
    enforce: "off",
    maxReviewRounds: 5,
    gate: { override: "anyone" },
  });
  expect(scenario.git("check-attr", "merge", ".superpowers/ledger/x/events.jsonl")).toMatch(
    /union$/,
  );
});

test("init copies config.json's settings, keeps other files, and commits only its own", () => {
  const theirs = {
    ".superpowers/config.json":
      '{"version":1,"enforce":"on","tdd":false,"maxReviewRounds":0,"docsDir":"papers"}',
    ".superpowers/state.json": "{}",
    ".superpowers/sdd/notes.md": "mine",
  };
  const scenario = Scenario.empty({ ...theirs, ".superpowers/.gitignore": "*\n" });
  expect(scenario.must("init").stderr).toMatch(/could not import maxReviewRounds/);
  expect(settings(scenario)).toMatchObject({
    enforce: "on",
    tdd: false,
    maxReviewRounds: 3,
    docsDir: "papers",
  });
  for (const [path, text] of Object.entries(theirs)) expect(scenario.read(path)).toBe(text);
  scenario.write({ ".superpowers/ledger/x/events.jsonl": "" }).commit();
  expect(scenario.git("ls-files").split("\n")).toEqual([
    ".superpowers/.gitattributes",
    ".superpowers/.ignore",
    CONFIG,
    ".superpowers/ledger/x/events.jsonl",
  ]);
});

test("following init's advice fixes an ignore rule", () => {
  const scenario = Scenario.empty({ ".gitignore": "dist\n.superpowers/\n" });
  const { stderr } = scenario.must("init");
  expect(stderr).toContain(".gitignore:2:.superpowers/");
  scenario.write({ ".gitignore": stderr.match(/(?<=^ {2}).*\n/gm).join("") });
  expect(scenario.must("init").stderr).toBe("");
});

test("setting a value keeps the comments, and reading one prints it without quotes", () => {
  const scenario = withConfig("# ours\ntdd: true # since May\ngate:\n");
  scenario.must("config", "tdd", "false");
  scenario.must("config", "gate.jobs", "2");
  scenario.must("config", "riskPaths.src/*.js", "high");
  expect(scenario.read(CONFIG)).toBe(
    "# ours\ntdd: false # since May\ngate:\n  jobs: 2\nriskPaths:\n  src/*.js: high\n",
  );
  expect(scenario.must("config", "docsDir").stdout).toBe("docs\n");
});

test.each([
  [["gate.job", "2"], "`gate.jobs`"],
  [["approval"], "`gate.approval`"],
  [["gate.approval", "hihg"], "`high`"],
  [["maxReviewRounds", "0"], "1 or more"],
  [["paths.tests", "[*.js]"], "quotes"],
  [["version", "2"], "cannot be set"],
])("config %j names what is right, and changes nothing", (args, message) => {
  const scenario = withConfig("tdd: true\n");
  expectError(scenario.sp("config", ...args), 2, message);
  expect(scenario.read(CONFIG)).toBe("tdd: true\n");
});

test("a config may have only comments, CR line endings, or a numeric branch name", () => {
  expect(parseConfig("# nothing yet\n").tdd).toBe(true);
  expect(parseConfig("# ours\rbaseBranch: 7.10\r").baseBranch).toBe("7.10");
});

test("a loosely typed config is read like a clean one", () => {
  const typed =
    '\uFEFFenforce: true\r\ntdd: No\r\ngate:\r\n\u00a0\u00a0jobs: "2"\r\npaths:\r\n  tests: ' +
    "it/**\r\nriskPaths:\r\nroborev:\r\n  blocking: [Important]\r\n";
  expect(settings(withConfig(typed))).toMatchObject({
    ...{ enforce: "on", tdd: false, gate: { jobs: 2 }, paths: { tests: ["it/**"] } },
    ...{ riskPaths: {}, roborev: { blocking: ["high"] } },
  });
});

test.each([
  ["tdd: true\ngate:\n  aproval: high\n", /config.yml:3: .*`gate.approval`/],
  ["gate.jobs: 2\n", /config.yml:1: .*indented under `gate:`/],
  ["tdd: true\ntdd: false\n", /config.yml:2: .*unique/],
  ["paths:\n  tests:\n    - **/it/**\n", /config.yml:3: .*quotes/],
  ['paths:\n  ignore: [gen, "!gen/keep.js"]\n', /config.yml:2: .*cannot be negated/],
  ["paths:\n  ignore:\n    - !gen/keep.js\n", /config.yml:3: .*quotes/],
  ["version: 2\n", /update sp/],
  ["- tdd\n", /key: value/],
  [Buffer.from("tdd: true\n", "utf16le"), /UTF-8/],
])("a wrong config is refused with its line and cause: %s", (text, message) => {
  expectError(withConfig(text).sp("status"), 1, message);
});

test("any text is parsed or refused, and any testCommand is read back as it was set", () => {
  const piece = fc.oneof(
    fc.constantFrom(
      "gate:",
      "\n",
      "  ",
      "jobs: ",
      "- ",
      "*a",
      "&a ",
      "[",
      "riskPaths: ",
      "__proto__: ",
    ),
    fc.string(),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      try {
        expect(parseConfig(pieces.join("")).version).toBe(1);
      } catch (error) {
        expect(error).toBeInstanceOf(Refusal);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
  fc.assert(
    fc.property(
      fc.oneof(fc.string(), fc.constantFrom("true", "null", "1", "a: b # c")),
      (command) => {
        fc.pre(command.trim() !== "");
        expect(
          getSetting(parseConfig(setSetting(TEMPLATE, "testCommand", command)), "testCommand"),
        ).toBe(command.trim());
      },
    ),
    { seed: 1, numRuns: 100 },
  );
});
