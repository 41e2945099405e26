// `sp doctor --run`.
import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { CAN_CONFINE, Scenario, scratchFolder } from "../../examples/scenario.mjs";

const TEST = 'require("node:test")("a", () => require("node:assert").ok(require("./made.json")));';

/** A project whose gate runs after these steps. */
function project(steps, config = "testCommand: node --test\n", files = {}) {
  const all = [...steps, "{ uses: a/sp@v1 }"].map((step) => `      - ${step}\n`).join("");
  const workflow = `on: pull_request\njobs:\n  gate:\n    steps:\n${all}`;
  return Scenario.create(
    {
      ".github/workflows/sp.yml": workflow,
      "a.test.js": TEST,
      ".gitignore": "made.json",
      ...files,
    },
    config,
  );
}

function trial(scenario) {
  const flags = CAN_CONFINE ? [] : ["--unconfined"];
  const { code, stdout } = scenario.sp("doctor", "--run", "--json", ...flags);
  const checks = JSON.parse(stdout).checks.filter(({ name }) => name === "run");
  return { code, text: checks.map(({ status, message }) => `${status} ${message}`).join("\n") };
}

describe.skipIf(process.platform === "win32")("sp doctor --run", () => {
  test("runs the steps, the build and the suite, and changes nothing outside the clone", () => {
    const home = scratchFolder();
    const scenario = project(
      [
        "uses: actions/setup-node@v4",
        "run: sudo false",
        'run: echo VALUE=1 >> "$GITHUB_ENV"; echo mine > ~/.profile',
      ],
      "testCommand: node --test\ngate: { build: echo $VALUE > made.json }\n",
    ).at(".", { HOME: home });
    expect(trial(scenario)).toEqual({
      code: 0,
      text: expect.stringMatching(/ok the build.*setup-node.*sudo false.*node.*1 test passed$/s),
    });
    expect(existsSync(scenario.path("made.json"))).toBe(false);
    expect(existsSync(`${home}/.profile`)).toBe(!CAN_CONFINE);
  });

  test("fails on a suite that needs a file which only this checkout has", () => {
    expect(trial(project([]).write({ "made.json": "1" }))).toEqual({
      code: 1,
      text: expect.stringMatching(
        /^fail in a clean clone, the suite, `node --test`, exited with 1/,
      ),
    });
  });

  test.each([
    ["run: echo no such package; exit 3", /fail .*exited with 3:\nno such package$/],
    ["run: echo >> a.test.js", /fail .*uncommitted changes: a.test.js$/],
  ])("fails on the step `%s`", (step, message) => {
    expect(trial(project([step]))).toEqual({ code: 1, text: expect.stringMatching(message) });
  });

  test("warns of a suite whose output sp cannot read", () => {
    expect(trial(project([], "testCommand: echo fine\n")).text).toMatch(/^warn .*cannot read/);
  });
});
