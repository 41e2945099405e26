import { UsageError } from "../errors.ts";
import { localFolder } from "../fs/local.ts";
import { withLocalObjects } from "../git/scratch.ts";
import { latestClaims } from "../ledger/rules/claims.ts";
import { previewClose, withWork } from "../ledger/rules/closing.ts";
import { verifyOf } from "../ledger/rules/runs.ts";
import { summariser } from "../ledger/summary.ts";
import { type Close, isOpen, type Task, type Work } from "../ledger/work.ts";
import { openTaskOf, type Session } from "../workspace/session.ts";
import { record } from "../workspace/store/record.ts";
import { readTree, type WorkingTree } from "../workspace/tree.ts";
import { type Execution, execute } from "./execute.ts";
import { type Kinds, withKinds } from "./kinds.ts";
import { type Judgement, judgeTask } from "./rules/proof.ts";
import { functionsOf, type JudgedFunction } from "./rules/runs.ts";
import { checksOf, type TaskCheck } from "./task-checks.ts";

/**
 * Proves one task on the working tree, as the gate would once it is committed. For an open task the
 * result is recorded, and `recorded` is the work with it.
 */
export async function proveTask(
  session: Session,
  task: Task,
  execution: Omit<Execution, "inPlace">,
): Promise<Judgement & { functions: JudgedFunction[]; tree: WorkingTree; recorded?: Work }> {
  const { project, work } = session;
  const { root, config } = project;
  const { id } = task;
  if (task.status === "deferred") {
    throw new UsageError(
      "task-deferred",
      `Task ${id} is deferred`,
      `run \`sp reopen ${id}\` first`,
    );
  }
  if (verifyOf(task) === null) {
    const fix = `run \`sp test ${id} --expect pass -- <command>\` first`;
    throw new UsageError("no-verify", `Task ${id} has no Verify yet`, fix);
  }
  const tree = await readTree(project, work);
  const { base, status } = tree.snapshot;
  const commits = { base, head: status.head ?? base };
  const { changes, kindOf } = withKinds(project.repo, commits, work.rules, tree.snapshot.changes);
  const check = checkOf(work, task, { ...tree, snapshot: { ...tree.snapshot, changes } }, kindOf);
  const repo = withLocalObjects(project.repo, localFolder(root));
  const suites = [...new Set([config.testCommand, work.plan.testCommand])].filter(
    (one) => one !== null,
  );
  const [report] = await execute(
    { root, repo, commit: null, mergeBase: base, changes, kindOf },
    config,
    {
      commands: [check.target.command],
      suites,
      checks: [check],
      controlOnly: false,
      isOneTask: true,
    },
    { ...execution, inPlace: false },
  );
  const judgement = { ...judgeTask(check, report, false), functions: functionsOf(check, report) };
  if (!check.isOpen || check.exemption !== null) return { ...judgement, tree };
  // The ledger's format has no `partial`. Like `weak`, it lets the task close.
  const proof = judgement.proof === "partial" ? "weak" : judgement.proof;
  const recorded = await record(project, session, (now) => {
    openTaskOf(now, String(id));
    return { drafts: [{ type: "prove", task: id, proof, seen: tree.open }] };
  });
  return { ...judgement, tree, recorded };
}

/** The task's check as the gate would plan it. An open task is taken as if it closed now. */
function checkOf(work: Work, task: Task, tree: WorkingTree, kindOf: Kinds["kindOf"]): TaskCheck {
  const closed = isOpen(task) ? withClosed(work, task, tree) : tree;
  const summarise = summariser(closed.works, work.rules, kindOf);
  const summaries = closed.works.flatMap((one) => one.tasks.map((other) => summarise(one, other)));
  const checks = checksOf(summaries, closed, tree.snapshot.changes);
  const check = checks.find((one) => one.work === work.id && one.id === task.id) as TaskCheck;
  if (isOpen(task)) check.isOpen = check.target.ownTests.othersCount = true;
  return check;
}

function withClosed(work: Work, task: Task, tree: WorkingTree): WorkingTree {
  const { claims } = previewClose(work, task, tree);
  const place = { v: 1, id: "", n: work.clock + 1, ts: "" } as const;
  const close: Close = { ...place, type: "done", task: task.id, claims };
  const closed: Task = { ...task, status: "done", closes: [...task.closes, close] };
  const { works } = withWork(tree, { ...work, tasks: work.tasks.with(task.id - 1, closed) });
  return { ...tree, works, claims: latestClaims(works), open: [] };
}
