import { UsageError } from "../../errors.ts";
import { localFolder } from "../../fs/local.ts";
import { commandEnvironment } from "../../gate/environment.ts";
import { type Trial, trialsOf } from "../../gate/plan.ts";
import { judgeTrial } from "../../gate/rules/proof.ts";
import { withLocalObjects } from "../../git/scratch.ts";
import { latestClaims } from "../../ledger/rules/claims.ts";
import { previewClose, withWork } from "../../ledger/rules/closing.ts";
import { verifyOf } from "../../ledger/rules/runs.ts";
import { summariser } from "../../ledger/summary.ts";
import { type Close, isOpen, type Task, type Work } from "../../ledger/work.ts";
import type { Finding } from "../../model/finding.ts";
import { execute } from "../../proof/prove.ts";
import { advise } from "../../report/advice.ts";
import { openResumable, openTaskOf, taskOf } from "../../workspace/session.ts";
import { record } from "../../workspace/store/record.ts";
import { readTree, type WorkingTree } from "../../workspace/tree.ts";
import type { Run } from "../call.ts";
import { paint, say, sayJson, warn } from "../output.ts";

export const run: Run = async (call) => {
  const session = await openResumable(call);
  const { project, work } = session;
  const { root, config } = project;
  const task = taskOf(work, call.args[0]);
  if (task.status === "deferred")
    throw new UsageError(`Task ${task.id} is deferred; run \`sp reopen ${task.id}\` first`);
  if (verifyOf(task) === null) {
    throw new UsageError(
      `Task ${task.id} has no Verify yet; run \`sp test ${task.id} --expect pass -- <command>\` first`,
    );
  }
  const tree = await readTree(project, work);
  const trial = trialOf(work, task, tree);
  const { base, changes } = tree.snapshot;
  const repo = withLocalObjects(project.repo, localFolder(root));
  const [result] = await execute(
    { root, repo, config, checkout: { commit: "HEAD", mergeBase: base, changes } },
    { commands: [trial.command], suites: [], trials: [trial], controlOnly: false },
    { inPlace: false, uncommitted: true, env: commandEnvironment(process.env), onProgress: warn },
  );
  const { proof, proofNote, findings } = judgeTrial(trial, result, false);
  const holds = proof !== "failed" && proof !== "not-checked";
  let next = "";
  if (trial.isOpen && trial.exemption === null) {
    const now = await record(project, session, (state) => {
      openTaskOf(state, call.args[0]);
      return { drafts: [{ type: "prove", task: task.id, proof, seen: tree.open }] };
    });
    if (holds) next = await advise(project, now, taskOf(now, call.args[0]), tree);
  }
  if (call.flags.json) sayJson({ work: work.id, id: task.id, proof, proofNote, findings });
  else {
    const heading = `Task ${task.id}: ${paint(holds ? "green" : "red", proof)}: ${proofNote}.`;
    say([heading, ...findings.map(describe), next].filter(Boolean).join("\n"));
  }
  return holds ? 0 : 1;
};

/** The task's trial as the gate would plan it; an open task's, as if it closed now. */
function trialOf(work: Work, task: Task, tree: WorkingTree): Trial {
  const then = isOpen(task) ? withClosed(work, task, tree) : tree;
  const summarise = summariser(then.works, work.rules);
  const summaries = then.works.flatMap((one) => one.tasks.map((other) => summarise(one, other)));
  const trials = trialsOf(summaries, then, tree.snapshot.changes);
  const trial = trials.find((one) => one.work === work.id && one.id === task.id) as Trial;
  return isOpen(task) ? { ...trial, isOpen: true, isReplayed: true } : trial;
}

function withClosed(work: Work, task: Task, tree: WorkingTree): WorkingTree {
  const { claims } = previewClose(work, task, tree);
  const close: Close = {
    v: 1,
    id: "",
    n: work.clock + 1,
    ts: "",
    type: "done",
    task: task.id,
    claims,
  };
  const closed: Task = { ...task, status: "done", closes: [...task.closes, close] };
  const { works } = withWork(tree, { ...work, tasks: work.tasks.with(task.id - 1, closed) });
  return { ...tree, works, claims: latestClaims(works), open: [] };
}

function describe({ rule, message, details = [], fix }: Finding): string {
  return [`- ${rule}: ${message}`, ...details.map((line) => `    ${line}`), `  ${fix}`].join("\n");
}
