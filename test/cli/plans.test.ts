import { expect, test } from "vitest";
import { KIRO, OPENSPEC } from "../plan/foreign-plans.ts";
import {
  expectError,
  expectPass,
  implement,
  onMain,
  planText,
  redGreen,
  shellProject,
  startPlan,
  testFor,
} from "../support/checks.ts";

const FOLDER = ".kiro/specs/fees";
const APPROVED = ["--verdict", "approve", "--by", "agent"];

/** Each task adds a line to src/a.txt. `sp done` records the review and makes the passing run. */
function doTask(scenario, id, name, ...flags) {
  scenario.write(testFor(name, "a")).must("test", id, "--expect", "fail", ...flags);
  return implement(scenario, name, "a", 6 * id).must("done", id, ...APPROVED).stdout;
}

function finish(scenario, ...flags) {
  scenario.must("finish", ...flags);
  return scenario.commit();
}

test("a Kiro plan ships in three pull requests, merged in three ways, and the ledgers tell", () => {
  const scenario = shellProject("", KIRO);
  expectError(scenario.sp("start", FOLDER), 1, "--approved");
  expect(scenario.must("start", FOLDER, "--approved").stdout).toMatch(
    /not linked.*2\.2.*Task 1: Charge a.*cost 20 a day/s,
  );
  scenario.must("sync", "--task", 3, "--risk", "high");
  expect(doTask(scenario, 1, "a", "--test-cmd", "sh tests/a.sh")).toContain("Task 2: Charge b");
  scenario.edit(`${FOLDER}/tasks.md`, "[ ] 1.", "[x] 1.");
  doTask(scenario, 2, "b");
  expectError(scenario.sp("finish"), 1, "--partial");
  const first = expectPass(finish(scenario, "--partial"));
  expect(first).toMatchObject({ warnings: [], works: [{ toCome: [{ id: 3 }, { id: 4 }] }] });
  expect(first.tasks.map(({ verify }) => verify)).toEqual(["sh tests/a.sh", first.runs[0].command]);
  scenario.git("switch", "-q", "main");
  scenario.git("merge", "--squash", "work");
  scenario.commit("Squashed");

  expectError(scenario.sp("next"), 2, `sp start ${FOLDER}/tasks.md`);

  // The next two are open at once.
  for (const [id, name] of [
    [3, "c"],
    [4, "d"],
  ]) {
    scenario.git("switch", "-qc", name, "main");
    expect(scenario.must("start", FOLDER).stdout).toMatch(/Task 3: Charge c\n.*Risk: high/);
    doTask(scenario, id, name);
    scenario.commit();
    if (id === 3) finish(scenario, "--partial");
  }
  scenario.git("switch", "-q", "main");
  scenario.git("merge", "--no-ff", "-m", "Merged", "c");
  scenario.git("rebase", "main", "d");
  expect(scenario.must("next").stdout).toContain("Every task is closed");
  expect(expectPass(finish(scenario))).toMatchObject({ warnings: [], tasks: [{ id: 4 }] });
  scenario.git("switch", "-q", "main");
  scenario.git("merge", "--ff-only", "d");
  expectError(scenario.sp("start", FOLDER), 1, "every task");

  scenario.write({ "src/a.txt": `no task\n${scenario.read("src/a.txt")}` }).commit();
  const lines = scenario.read("src/a.txt").split("\n");
  const why = (text) => scenario.json("why", `src/a.txt:${lines.indexOf(text) + 1}`).tasks;
  const writers = ["a works", "b works", "c works", "d works", "a line 3", "no task"].map(why);
  expect(writers.map((tasks) => tasks.map(({ task }) => task.id))).toEqual([
    [1],
    [2],
    [3],
    [4],
    [],
    [],
  ]);
  expect(writers[0][0]).toMatchObject({
    requirements: [{ id: "1.1" }],
    tests: { files: ["tests/a.sh"] },
    review: { approved: true, by: "agent" },
  });
  const { works } = scenario.json("log");
  expect(works.map(({ status, tasks }) => [status, tasks.map(({ id }) => id)])).toEqual([
    ["finished", [4]],
    ["partial", [3]],
    ["partial", [1, 2]],
  ]);
  expect(scenario.json("log", "--exceptions").works).toEqual([]);
});

test("an OpenSpec change can be archived, but not weaken a requirement unseen", () => {
  const scenario = shellProject("", {
    ...OPENSPEC,
    "openspec/changes/add-fees/.openspec.yaml": "",
  });
  const archived = "openspec/changes/archive/2027-01-02-add-fees";
  scenario.must("start", "openspec/changes/add-fees", "--approved");
  doTask(scenario, 1, "a");
  scenario
    .write({ "openspec/changes/archive/README.md": "" })
    .git("mv", "openspec/changes/add-fees", archived);
  scenario.edit(`${archived}/specs/fees/spec.md`, "SHALL cost", "MAY cost");
  expectError(scenario.sp("sync"), 1, "Daily fee was reworded");
  scenario.must("sync", "--reason", "The board said so");
  scenario.edit(`${archived}/tasks.md`, "[ ] Tell", "[x] Tell");
  expect(expectPass(finish(scenario, "--partial")).warnings).toEqual(["exception", "traceability"]);
  expect(scenario.must("log", "--exceptions", "--base", "work").stdout).toContain(
    "The board said so",
  );
});

test("cutting the base's plan, or closing an empty task, needs a reason", () => {
  const tasks = [
    { name: "a", Risk: "high" },
    { name: "base", Risk: "low", Files: "src/c.js" },
  ];
  const scenario = onMain(shellProject(), (main) =>
    main.write({ "docs/plan.md": planText(...tasks) }),
  );
  scenario.git("merge", "-q", "main");
  scenario.write({ "docs/copy.md": scenario.read("docs/plan.md").replace("high", "low") });
  expectError(scenario.sp("start", "docs/copy.md"), 1, "risk changed from high to low");
  scenario.write({ "docs/copy.md": null }).git("mv", "docs/plan.md", "docs/moved.md");
  scenario.edit("docs/moved.md", "Risk: high", "Risk: low");
  expectError(scenario.sp("start", "docs/moved.md"), 1, "risk changed from high to low");
  scenario.must("start", "docs/moved.md", "--reason", "It is one line");
  redGreen(scenario, 1, "a").must("done", 1);
  expectError(scenario.sp("done", 2), 1, "never created src/c.js");
  scenario.must("done", 2, "--reason", "Task 1 did it");
  const messages = () =>
    scenario
      .commit()
      .gate()
      .findings.map(({ level, message }) => `${level} ${message}`)
      .join("\n");
  scenario.must("finish");
  expect(messages()).toMatch(/^warn .*high to low.*It is one line\nwarn .*Task 1 did it$/);
  scenario.edit(scenario.ledgers()[0], /,"reason":"[^"]*"/g, "");
  expect(messages()).toMatch(/^block .*high to low.*\nblock .*never created/);
});

test("a comment in a test does not meet a requirement", () => {
  const folder = ".kiro/specs/late fees";
  const files = Object.entries(KIRO).map(([path, text]) => [path.replace(FOLDER, folder), text]);
  const scenario = shellProject("", Object.fromEntries(files));
  scenario.must("start", folder, "--approved");
  doTask(scenario, 1, "a");
  scenario.edit("tests/a.sh", /$/, "# and b\n").must("done", 2, ...APPROVED);
  const { findings } = finish(scenario, "--partial").gate();
  expect(findings.filter(({ level }) => level !== "note")).toMatchObject([
    { level: "warn", message: expect.stringContaining("Task 2 changed only") },
  ]);
  expectError(scenario.sp("next"), 2, `sp start '${folder}/tasks.md'`);
});

test("a high-risk task's reviewer sees its whole files, even ones marked binary", () => {
  const files = { Files: "src/a.txt, src/b.js" };
  const scenario = startPlan(
    shellProject(),
    { name: "a", Risk: "low", ...files },
    { name: "b", Risk: "high", ...files },
  );
  scenario.write({ ".gitattributes": "src/* -diff\n", "src/b.js": "// \0\nhidden();\n" });
  redGreen(scenario, 1, "a").must("done", 1);
  for (const id of [1, 2]) expect(scenario.must("diff", id).stdout).toMatch(/\+a works.*\+hidden/s);
});

test("a local gate reuses the suite's run only for the very same content", () => {
  const scenario = shellProject("", { ".gitignore": "*.env\n" }).at(".", { CI: "" });
  scenario.must("quick", "Do a", "--test-cmd", "sh tests/a.sh");
  redGreen(scenario, 1, "a").must("done", 1);
  const { stdout, stderr } = finish(scenario).must("gate");
  expect(stdout).toMatch(/full suite.*reused from `sp finish`/);
  expect(stderr).not.toContain("The suite, on the new code");
  const isReused = (from = scenario) => from.gate("--shard", "1/2").runs[0].reused === true;
  expect(isReused(scenario.at(".", { CI: "true" }))).toBe(false);
  expect(isReused(scenario.write({ "a.env": "" }))).toBe(false);
  scenario.write({ "src/needed.txt": "never committed" }).must("finish");
  scenario.git("commit", "-qam", "Only the ledger");
  expect(isReused()).toBe(false);
});

test("sp warns before it writes what the base's copy of the Action would misjudge", () => {
  const scenario = shellProject("", { ...KIRO, ".superpowers/action/dist/action.cjs": "// old" });
  expect(scenario.must("start", FOLDER, "--approved").stderr).toContain("sp init --github");
});
