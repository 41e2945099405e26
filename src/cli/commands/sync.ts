import { Refusal, UsageError } from "../../errors.ts";
import { readNamed } from "../../fs/named.ts";
import { compareTerms, rulesOf, tightened } from "../../ledger/rules/sync.ts";
import { plannedOf, type Work } from "../../ledger/work.ts";
import { redactorFor } from "../../redaction/redactor.ts";
import { nextStep } from "../../report/advice.ts";
import { bulleted } from "../../text.ts";
import { approvedPlan, readerOf } from "../../workspace/documents.ts";
import type { Project } from "../../workspace/project.ts";
import { openResumable, taskOf } from "../../workspace/session.ts";
import { record } from "../../workspace/store/record.ts";
import type { Call, Run } from "../call.ts";
import { say } from "../output.ts";
import { quickPlan } from "../quick-plan.ts";

export const run: Run = async (call) => {
  const session = await openResumable(call);
  const { project } = session;
  const reason =
    call.flags.reason === undefined ? null : redactorFor(project.root).prose(call.flags.reason);
  const read = readPlan(project, session.work, call);
  let recorded = false;
  const work = await record(project, session, (now) => {
    const terms = { ...read, rules: tightened(now.rules, rulesOf(project.config)) };
    const changes = compareTerms(now, terms);
    const easier = changes.filter((change) => change.easier).map((change) => change.text);
    if (easier.length > 0 && reason === null) {
      throw new Refusal(
        bulleted(
          'these changes make the work easier; run it again with `--reason "<why>"`:',
          easier,
        ),
      );
    }
    if (changes.length === 0 && now.plan.path === null) {
      throw new UsageError(
        "a quick task has no plan to sync; change it with `--test-cmd`, `--risk` or `--no-tdd`",
      );
    }
    recorded = changes.length > 0 || reason !== null;
    return {
      drafts: recorded
        ? [{ type: "sync", ...terms, reason, saw: now.syncs.map((sync) => sync.id) }]
        : [],
    };
  });
  const changes = recorded ? (work.syncs.at(-1)?.changes ?? []).map((change) => change.text) : [];
  say(
    `${changes.length > 0 ? bulleted("Synced:", changes) : "Nothing has changed."}\n${nextStep(work)}`,
  );
  return 0;
};

function readPlan(project: Project, work: Work, { cwd, args: [moved], flags }: Call) {
  const { root } = project;
  if (work.plan.path === null) {
    const task = plannedOf(taskOf(work, "1"));
    return { plan: quickPlan(project, task, flags), sha: null, specSha: null };
  }
  if (flags.tdd ?? flags.risk ?? flags.testCmd) {
    throw new UsageError(
      `those flags change a quick task; edit ${work.plan.path} instead, then run \`sp sync\``,
    );
  }
  const { path, text } =
    moved === undefined
      ? { path: work.plan.path, text: readerOf(root)(work.plan.path) }
      : readNamed(root, cwd, moved);
  if (text === undefined)
    throw new Refusal(
      `${path} is missing; restore it, or run \`sp sync <new path>\` if it has moved`,
    );
  return approvedPlan(project, path, text);
}
