import { judgeExceptions } from "../gate/rules/exceptions.ts";
import { CUT_PLAN } from "../gate/rules/traceability.ts";
import { summariser } from "../ledger/summary.ts";
import { isOpen, type Work } from "../ledger/work.ts";
import { describeFinding } from "../roborev/findings/describe.ts";
import { historyOf } from "../roborev/records/history.ts";
import { escapeControls, listOf } from "../text.ts";
import { shortCommit } from "./wording.ts";

/** One piece of merged work, as `sp log --json` prints it. */
export interface LogEntry {
  id: string;
  title: string;
  plan: string | null;
  /** The base branch's last commit that changed its ledger. */
  commit: string;
  mergedAt: string;
  status: "finished" | "partial" | "abandoned" | "unfinished";
  /** The tasks that this work closed. */
  tasks: {
    id: number;
    label?: string;
    title: string;
    status: string;
    covers: string[];
  }[];
  /** The tasks that it left open, as far as it knew. */
  remaining: number[];
  exceptions: string[];
}

export function logEntryOf(work: Work): Omit<LogEntry, "commit" | "mergedAt"> {
  const closed = work.tasks.filter((task) => !isOpen(task) && !task.shippedIn);
  // Summaries are slow to make, and most tasks cannot have an exception.
  const tasks = closed
    .filter(
      ({ testFirst, ruling, mutantsAccepted, closes }) =>
        !(testFirst && work.rules.tdd) || ruling || mutantsAccepted || closes.at(-1)?.reason,
    )
    .map((task) => summariser([work], work.rules)(work, task));
  const { finished, abandoned, start } = work;
  const exceptions = [
    start.reason ? `${CUT_PLAN}: ${start.reason}` : [],
    judgeExceptions({ ledgers: [{ work, merged: new Set() }], tasks }).map(
      ({ message }) => message,
    ),
    tasks.flatMap(({ id, mutantsAccepted: why }) =>
      why ? `Task ${id} has surviving mutants accepted: ${why}` : [],
    ),
    finished?.planCommand && finished.planCommand !== finished.cmd
      ? `\`${finished.cmd}\` ran instead of the full suite`
      : [],
    work.roborev.length > 0 ? roborevExceptions(work) : [],
  ].flat();
  return {
    id: work.id,
    title: work.plan.title,
    plan: work.plan.path,
    status: abandoned
      ? "abandoned"
      : !finished
        ? "unfinished"
        : finished.remaining
          ? "partial"
          : "finished",
    tasks: closed.map(({ id, label, title, status, covers }) => ({
      id,
      label,
      title,
      status,
      covers,
    })),
    remaining: abandoned ? [] : work.tasks.filter(isOpen).map(({ id }) => id),
    exceptions,
  };
}

function roborevExceptions(work: Work): string[] {
  const { reviews, skips } = historyOf([work]);
  const waived = reviews
    .flatMap(({ findings }) => findings)
    .filter(({ state }) => state === "waived");
  return [
    ...waived.map(
      (finding) => `A roborev finding was waived, ${describeFinding(finding)}: ${finding.reason}`,
    ),
    ...skips.map(({ reason }) => `A roborev checkpoint was skipped: ${reason}`),
  ];
}

export function renderLogEntry({
  title,
  plan,
  commit,
  mergedAt,
  status,
  tasks,
  exceptions,
}: LogEntry): string {
  const done = tasks.filter((task) => task.status === "done");
  const covers = [...new Set(done.flatMap((task) => task.covers))];
  const details = [
    plan ?? "quick task",
    plan &&
      done.length > 0 &&
      `Task ${listOf(
        done.map(({ id }) => id),
        8,
      )}`,
    covers.length > 0 && `covers ${listOf(covers, 6)}`,
    status === "partial" ? "shipped in part" : status !== "finished" && status,
  ];
  return [
    `${mergedAt.slice(0, 10)} ${shortCommit(commit)} ${title} ` +
      `(${details.filter(Boolean).join("; ")})`,
    ...exceptions.map((exception) => `  exception: ${exception}`),
  ]
    .map(escapeControls)
    .join("\n");
}
