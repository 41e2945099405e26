import { appendFileSync } from "node:fs";
import { entry, NODE, printTable, race, time } from "./measure.mjs";
import { project } from "./projects.mjs";

const SIZES = {
  "5 tasks": { tasks: 5, files: 100 },
  "500 tasks": { tasks: 500, files: 100 },
  "1,000 ledgers": { tasks: 5, files: 100, ledgers: 1000 },
  "50,000 files": { tasks: 5, files: 50_000 },
};

/** Each row is a name, its goal, the process to time, and what to do before each run. They leave the task open. */
function rowsOf(scenario, id) {
  const sp = (...args) => [entry("sp", ...args)];
  const input = JSON.stringify({
    cwd: scenario.dir,
    tool_name: "Edit",
    tool_input: { file_path: scenario.path("src/lib0/module1.js") },
  });
  const hook = (event) => [entry("hook", "claude", event), { input }];
  const edit = () => appendFileSync(scenario.path("src/lib0/module1.js"), "// edited\n");
  const green = () => scenario.must("test", id, "--expect", "pass");
  const reopen = () => scenario.sp("reopen", id);
  const ready = () => {
    reopen();
    scenario.git("checkout", "src");
    green();
    scenario.must("review", id, "--verdict", "approve");
  };
  const close = () => ready() + scenario.must("done", id);
  return [
    ["hook: edit", 1.2, hook("edit")],
    ["hook: edit, just after a run", 1.2, hook("edit"), green],
    ["hook: start", 1.2, hook("start")],
    ["hook: stop", 1.2, hook("stop")],
    ["hook: stop, just after a run", 1.2, hook("stop"), green],
    ["`sp status`", 2, sp("status")],
    ["`sp status`, just after an edit", 2, sp("status"), edit],
    ["`sp next`", 2, sp("next")],
    ["`sp test -- true`", 2.8, sp("test", id, "--expect", "pass", "--", "true")],
    [
      "`sp test -- true`, just after an edit",
      2.8,
      sp("test", id, "--expect", "pass", "--", "true"),
      edit,
    ],
    ["`sp status --json`", null, sp("status", "--json")],
    ["`sp show`", null, sp("show", id)],
    ["`sp ready`", null, sp("ready")],
    ["`sp diff`", null, sp("diff", id)],
    ["`sp review`", null, sp("review", id, "--verdict", "approve")],
    ["`sp rule`", null, sp("rule", id, "--accept", "fine", "--by", "user")],
    ["`sp sync`", null, sp("sync")],
    ["`sp plan check`", null, sp("plan", "check", "docs/plan.md")],
    ["`sp spec check`", null, sp("spec", "check", "docs/spec.md")],
    ["`sp config`", null, sp("config")],
    ["`sp init`", null, sp("init")],
    ["`sp doctor`", null, sp("doctor")],
    ["`sp stats`", null, sp("stats")],
    ["`sp prove`", null, sp("prove", 1)],
    ["`sp done`", null, sp("done", id), ready],
    ["`sp finish`", null, sp("finish")],
    ["`sp reopen`", null, sp("reopen", id), close],
    ["`sp quick`", null, sp("quick", "More", "--force", "--reason", "timing")],
    ["`sp start`", null, sp("start", "docs/plan.md", "--force", "--reason", "timing")],
  ];
}

export function timeCommands(only) {
  const table = new Map();
  const addCell = (name, goal, cell) =>
    table.set(name, [...(table.get(name) ?? [name, goal?.toFixed(1) ?? ""]), cell]);
  for (const [label, size] of Object.entries(SIZES)) {
    console.error(`Timing commands: ${label}`);
    const scenario = project(size);
    const floor = () => time(scenario, [NODE, ["-e", "0"]]);
    // Git re-reads files that are no older than its index, until a later `git status` has saved a newer one.
    scenario.run("sleep", ["1"]);
    scenario.git("status");
    for (const [name, goal, process, before] of rowsOf(scenario, size.tasks).filter(([name]) =>
      only.test(name),
    )) {
      const timed = () => {
        before?.();
        return time(scenario, ...process);
      };
      const [node, ms] = race(goal ? 20 : 3, floor, timed);
      addCell(name, goal, (ms / node).toFixed(2));
    }
    const [node, git] = race(15, floor, () => time(scenario, ["git", ["status"]]));
    addCell("`git status`, for comparison", null, (git / node).toFixed(2));
    addCell("`node -e 0`, in ms", null, node.toFixed(1));
    scenario.write({ ".": null });
  }
  printTable(
    ["Time as a multiple of `node -e 0`", "Goal", ...Object.keys(SIZES)],
    [...table.values()],
  );
}
