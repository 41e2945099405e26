// The repositories that the speed benchmark works in.
import { createHash } from "node:crypto";
import { LIBRARY, testFile } from "../../examples/loans.mjs";
import { Scenario } from "../../examples/scenario.mjs";

const range = (count) => Array.from({ length: count }, (_, index) => index + 1);
const blobId = (text) =>
  createHash("sha1")
    .update(`blob ${Buffer.byteLength(text)}\0${text}`)
    .digest("hex");
const moduleText = (n) =>
  range(40)
    .map((line) => `export const value${line} = ${n * line};\n`)
    .join("");

function documents(tasks, verifyOf, suite) {
  const ids = range(tasks);
  const spec = [
    "# Spec\n\nStatus: approved\n\n## Goal\n\nMany things.\n\n## Requirements\n",
    ...ids.map((id) => `- R${id}: Part ${id} of the system works as its users expect.`),
    "\n## Acceptance\n",
    ...ids.map((id) => `- A${id} (R${id}): Part ${id} gives the right value.`),
  ];
  const plan = [
    `# Plan: Many parts\n\nStatus: approved\nSpec: spec.md\nTest command: ${suite}`,
    ...ids.flatMap((id) => [
      `\n## Task ${id}: Build part ${id} of the system\n`,
      `Covers: R${id}\nFiles: src/part${id}\nVerify: ${verifyOf(id)}`,
      `Done when: part ${id} gives the right value\n`,
      "Keep to the style of the parts around it, and leave their behaviour as it is.",
    ]),
  ];
  return { "docs/spec.md": `${spec.join("\n")}\n`, "docs/plan.md": `${plan.join("\n")}\n` };
}

/**
 * Closes tasks by writing events like those of sp, with ten runs for each task. Recording 5,000
 * runs with one process each would take minutes. `filesOf` gives each task's new files.
 */
function closeTasks(scenario, ids, verifyOf, filesOf, failedOf = () => []) {
  const journal = `.superpowers/local/journal/${scenario.json("status").state.id}.jsonl`;
  let { n } = JSON.parse(scenario.read(journal));
  const drafts = ids.flatMap((task) => {
    const files = filesOf(task);
    scenario.write(files);
    const seen = Object.entries(files).map(([path, text]) => [path, blobId(text)]);
    const run = {
      type: "run",
      task,
      cmd: verifyOf(task),
      ms: 900,
      match: null,
      found: [],
      namesEveryPass: false,
      passed: [],
    };
    const why = ["Expected values to be strictly equal:", "15 !== 22"];
    const red = {
      ...run,
      exit: 1,
      outcome: "failed",
      counts: { passed: 9, failed: 1, skipped: 0 },
      why,
      expect: "fail",
      failed: failedOf(task),
      seen: seen.slice(1),
    };
    const green = {
      ...run,
      exit: 0,
      outcome: "passed",
      counts: { passed: 10, failed: 0, skipped: 0 },
      why: [],
      expect: "pass",
      failed: [],
      seen,
    };
    const review = {
      type: "review",
      task,
      verdict: "approve",
      by: "agent",
      findings: [],
      note: null,
      notChecked: [],
      seen,
    };
    return [
      ...Array(5).fill(red),
      ...Array(5).fill(green),
      review,
      { type: "done", task, claims: seen },
    ];
  });
  const lines = drafts.map(
    (draft) =>
      `${JSON.stringify({ v: 1, id: `e${++n}`, n, ts: new Date().toISOString(), ...draft })}\n`,
  );
  scenario.write({ [journal]: scenario.read(journal) + lines.join("") });
}

function finishedLedgers(count) {
  const scenario = Scenario.create({}, "testCommand: 'true'\n");
  for (const args of [
    ["quick", "Earlier work"],
    ["test", 1, "--expect", "pass"],
    ["done", 1],
    ["finish"],
  ])
    scenario.must(...args);
  const [ledger] = scenario.ledgers();
  const copies = range(count).flatMap((n) =>
    ["events.jsonl", "report.md"].map((name) => [
      `.superpowers/ledger/earlier-${n}/${name}`,
      scenario.read(ledger.replace("events.jsonl", name)),
    ]),
  );
  scenario.write({ ".": null });
  return Object.fromEntries(copies);
}

/** Work with every task closed except the last. With `finished`, that one is closed too. */
export function project({ tasks, files, ledgers = 0, filesPerTask = 1, finished = false }) {
  const modules = Object.fromEntries(
    range(files).map((n) => [`src/lib${Math.floor(n / 100)}/module${n}.js`, moduleText(n)]),
  );
  const scenario = Scenario.create(
    { ...modules, ...(ledgers && finishedLedgers(ledgers)) },
    "testCommand: 'true'\nenforce: on\n",
  );
  const verifyOf = (id) => (id === tasks && !finished ? "true" : "test -f src/part1/file1.txt");
  const filesOf = (id) =>
    Object.fromEntries(
      range(filesPerTask).map((n) => [`src/part${id}/file${n}.txt`, moduleText(id + n)]),
    );
  scenario
    .write(documents(tasks, verifyOf, "true"))
    .commit("Plan")
    .must("start", "docs/plan.md");
  closeTasks(scenario, range(finished ? tasks : tasks - 1), verifyOf, filesOf);
  if (finished) return scenario.finish();
  // Closing and reopening the last task writes the committed ledger.
  scenario.must("rule", tasks, "--defer", "for now");
  scenario.must("reopen", tasks);
  return scenario.commit();
}

/** A finished branch whose tests take real time. Each task has a Verify of its own. */
export function slowTests({ tasks, jobs }) {
  const ids = range(tasks);
  const verifyOf = (id) => `node --test test/part${id}.test.js`;
  const suite = "node --test";
  const old = Object.fromEntries(ids.map((id) => [`src/part${id}.js`, "export const part = 0;\n"]));
  const scenario = Scenario.create(
    { ...LIBRARY, ...old },
    `testCommand: ${suite}\ngate: {jobs: ${jobs}}\n`,
  );
  scenario
    .write(documents(tasks, verifyOf, suite))
    .commit("Plan")
    .must("start", "docs/plan.md");
  for (const id of ids) {
    const test = testFile(`part${id}`, "part", `part ${id}`, "assert.equal(part, 1);");
    const wait = "await new Promise((done) => setTimeout(done, 500));\n";
    const source = { [`src/part${id}.js`]: "export const part = 1;\n" };
    scenario.doTask(id, { [`test/part${id}.test.js`]: test + wait }, source);
  }
  return scenario.finish();
}
