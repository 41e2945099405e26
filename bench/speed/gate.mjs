import { join } from "node:path";
import { Scenario, scratchFolder } from "../../examples/scenario.mjs";
import { entry, NODE, peakMb, printTable, race, time } from "./measure.mjs";
import { project, slowTests } from "./projects.mjs";

const ROUNDS = 3;
const SIZES = {
  "5 tasks": { tasks: 5, files: 100, filesPerTask: 3 },
  "500 tasks, 5,000 changed files": { tasks: 500, files: 100, filesPerTask: 10 },
  "1,000 ledgers": { tasks: 5, files: 100, filesPerTask: 3, ledgers: 1000 },
  "50,000 files": { tasks: 5, files: 50_000, filesPerTask: 3 },
};

/** The Action as a runner starts it, on the branch as a pull request. */
function action(scenario, folder, mode) {
  const commit = (ref) => scenario.git("rev-parse", ref);
  const side = (ref) => ({ ref, sha: commit(ref), repo: { full_name: "example/project" } });
  new Scenario(folder).write({
    "event.json": JSON.stringify({
      pull_request: {
        number: 1,
        user: { login: "author" },
        base: side("main"),
        head: side("work"),
      },
    }),
    output: "",
    summary: "",
  });
  const env = {
    ...{
      INPUT_MODE: mode,
      INPUT_COMMENT: "false",
      INPUT_RESULTS: join(folder, "results"),
      RUNNER_TEMP: folder,
    },
    ...{
      GITHUB_EVENT_NAME: "pull_request",
      GITHUB_EVENT_PATH: join(folder, "event.json"),
      GITHUB_SHA: commit("work"),
    },
    ...{ GITHUB_REPOSITORY: "example/project", GITHUB_WORKSPACE: scenario.dir },
    ...{ GITHUB_OUTPUT: join(folder, "output"), GITHUB_STEP_SUMMARY: join(folder, "summary") },
  };
  return [scenario.at(".", env), entry("action")];
}

/** The tasks share one Verify command that takes no time, so only the gate's work is measured. */
function timeOverhead() {
  const rows = new Map();
  for (const [label, size] of Object.entries(SIZES)) {
    console.error(`Timing the gate: ${label}`);
    const original = project({ ...size, finished: true });
    const scenario = original.clone();
    scenario.git("branch", "main", "origin/main");
    scenario.run("sleep", ["1"]);
    scenario.git("status");
    const folder = scratchFolder();
    const modes = {
      "`sp gate`": [scenario, entry("sp", "gate")],
      "`sp gate --in-place`": [scenario, entry("sp", "gate", "--in-place")],
      ...Object.fromEntries(
        ["all", "run", "report"].map((mode) => [
          `Action, \`${mode}\``,
          action(scenario, folder, mode),
        ]),
      ),
    };
    for (const [name, call] of Object.entries(modes)) {
      const [node, ms] = race(
        ROUNDS,
        () => time(scenario, [NODE, ["-e", "0"]]),
        () => time(...call),
      );
      const peak = Math.round(peakMb(...call));
      const cell = `${(ms / 1000).toFixed(2)} s (${Math.round(ms / node)}x), ${peak} MB`;
      rows.set(name, [...(rows.get(name) ?? [name]), cell]);
    }
    for (const made of [original, scenario]) made.write({ ".": null });
  }
  printTable(["The gate's own time, and peak memory", ...Object.keys(SIZES)], [...rows.values()]);
}

function timeJobs() {
  console.error("Timing the gate with one job and with two");
  const projects = [1, 2].map((jobs) => slowTests({ tasks: 12, jobs }));
  const gate = (scenario) => () => time(scenario, entry("sp", "gate", "--in-place"));
  const [one, two] = race(1, ...projects.map(gate));
  printTable(
    ["Speed of the gate", "Goal", "Measured"],
    [["`gate.jobs: 2` against 1", "1.7", (one / two).toFixed(2)]],
  );
  for (const made of projects) made.write({ ".": null });
}

export function timeGate(only) {
  if (only.test("overhead")) timeOverhead();
  if (only.test("jobs")) timeJobs();
}
