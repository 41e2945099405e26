import { appendFileSync, readdirSync, rmSync } from "node:fs";
import { entry, NODE, printTable, race, time } from "./measure.mjs";
import { project } from "./projects.mjs";

const SIZES = {
  "5 tasks": { tasks: 5, files: 100 },
  "500 tasks": { tasks: 500, files: 100 },
  "1,000 ledgers": { tasks: 5, files: 100, ledgers: 1000 },
  "50,000 files": { tasks: 5, files: 50_000 },
};
/** The sizes that have goals. A partial run skips the others, which are slow to build. */
const GOAL_SIZES = Object.entries(SIZES).slice(0, 2);

const EDITED = "src/lib0/module1.js";

// Multiples of `node -e 0`, with 5 tasks and with 500.
const HOOK = [1.2, 1.2];
const READ = [2.0, 2.6];
const TEST = [3.3, 3.8];

/** Each cache, and the row that it is there for. */
const CACHES = [
  ["config", "`sp status`"],
  ["drift", "`sp status`"],
  ["work-", "`sp status`"],
  ["committed", "`sp status`"],
  ["changes", "`sp status`"],
  ["hook-edit", "hook: edit"],
  ["hook-start", "hook: start"],
  ["hook-stop", "hook: stop"],
];

/** Each row has a name, its goals, the process to time, and what to do before each run. */
function rowsOf(scenario, id) {
  const sp = (...args) => [entry("sp", ...args)];
  const input = JSON.stringify({
    cwd: scenario.dir,
    tool_name: "Edit",
    tool_input: { file_path: scenario.path(EDITED) },
  });
  const hook = (event) => [entry("hook", "claude", event), { input }];
  const edit = () => appendFileSync(scenario.path(EDITED), "// edited\n");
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
    ["hook: edit", HOOK, hook("edit")],
    ["hook: edit, just after a run", HOOK, hook("edit"), green],
    ["hook: start", HOOK, hook("start")],
    ["hook: start, just after a run", null, hook("start"), green],
    ["hook: stop", null, hook("stop")],
    ["hook: stop, just after a run", null, hook("stop"), green],
    ["`sp status`", READ, sp("status")],
    ["`sp status`, just after an edit", READ, sp("status"), edit],
    ["`sp next`", READ, sp("next")],
    ["`sp test -- true`", TEST, sp("test", id, "--expect", "pass", "--", "true")],
    [
      "`sp test -- true`, just after an edit",
      TEST,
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

/** Times the rows whose names match `pattern`, or all. The pattern "goals" picks those with one. */
export function timeCommands(pattern) {
  const isPicked = ([name, goals]) => (pattern === "goals" ? goals : name.match(pattern));
  const sizes = pattern ? GOAL_SIZES : Object.entries(SIZES);
  const table = new Map();
  const addCell = (name, goals, cell) => {
    const goal = [...new Set(goals ?? [])].map((figure) => figure.toFixed(1)).join(" / ");
    table.set(name, [...(table.get(name) ?? [name, goal]), cell]);
  };
  for (const [column, [label, size]] of sizes.entries()) {
    const scenario = settledProject(label, size);
    const bareNode = () => time(scenario, [NODE, ["-e", "0"]]);
    for (const [name, goals, process, before] of rowsOf(scenario, size.tasks).filter(isPicked)) {
      const [node, ms] = race(goals ? 20 : 3, bareNode, () => {
        before?.();
        return time(scenario, ...process);
      });
      const ratio = (ms / node).toFixed(2);
      addCell(name, goals, Number(ratio) > goals?.[column] ? `**${ratio}**` : ratio);
    }
    const [node, git] = race(15, bareNode, () => time(scenario, ["git", ["status"]]));
    addCell("`git status`, for comparison", null, (git / node).toFixed(2));
    addCell("`node -e 0`, in ms", null, node.toFixed(1));
    scenario.write({ ".": null });
  }
  const labels = sizes.map(([label]) => label);
  printTable(["Time as a multiple of `node -e 0`", "Goal", ...labels], [...table.values()]);
}

/** Times a command with each cache present and deleted, while one file has an uncommitted edit. */
export function timeCaches() {
  const table = CACHES.map(([cache, row]) => [`\`${cache.replace(/-$/, "-<id>")}\``, row]);
  for (const [label, size] of GOAL_SIZES) {
    const scenario = settledProject(label, size);
    appendFileSync(scenario.path(EDITED), "// edited\n");
    const folder = scenario.path(".superpowers/local/cache");
    for (const [index, [cache, row]] of CACHES.entries()) {
      const [, , process] = rowsOf(scenario, size.tasks).find(([name]) => name === row);
      const warm = () => time(scenario, ...process);
      const cold = () => {
        for (const name of readdirSync(folder).filter((file) => file.startsWith(cache))) {
          rmSync(`${folder}/${name}`);
        }
        return warm();
      };
      const [withCache, without] = race(15, warm, cold);
      table[index].push(`${Math.round(100 * (1 - withCache / without))}%`);
    }
    scenario.write({ ".": null });
  }
  printTable(["Cache", "Time saved in", ...GOAL_SIZES.map(([label]) => label)], table);
}

function settledProject(label, size) {
  console.error(`Timing commands: ${label}`);
  const scenario = project(size);
  // Git re-reads files that are no older than its index, until `git status` saves a newer index.
  scenario.run("sleep", ["1"]);
  scenario.git("status");
  return scenario;
}
