import { UsageError } from "../../errors.ts";
import type { Ruling } from "../../ledger/work.ts";
import { advise, nextStep } from "../../report/advice.ts";
import { openLive, openSession, taskOf } from "../../workspace/session.ts";
import { recordRuling } from "../../workspace/steps/review.ts";
import type { Flags, Run } from "../call.ts";
import { say } from "../output.ts";

const KINDS = [
  { kind: "accept", flag: "accept", outcome: "findings accepted" },
  { kind: "defer", flag: "defer", outcome: "deferred" },
  { kind: "accept-mutants", flag: "acceptMutants", outcome: "mutants accepted" },
] as const;

export const run: Run = async (call) => {
  const ruling = readRuling(call.flags);
  // Surviving mutants are found by the gate, and by then the work is finished.
  const open = ruling.kind === "accept-mutants" ? openSession : openLive;
  const session = await open({ ...call, omitClosedEvidence: true });
  const { work, tree } = await recordRuling(session, taskOf(session.work, call.args[0]), ruling);
  const task = taskOf(work, call.args[0]);
  say(`Task ${task.id}: ${ruling.outcome}. The gate will show the reason.`);
  say(task.status === "active" ? await advise(session.project, work, task, tree) : nextStep(work));
  return 0;
};

function readRuling(flags: Flags): Pick<Ruling, "kind" | "by" | "reason"> & { outcome: string } {
  const [chosen, extra] = KINDS.filter(({ flag }) => flags[flag] !== undefined);
  const reason = chosen && flags[chosen.flag];
  if (!reason || extra) {
    throw new UsageError(
      "ruling-invalid",
      "a ruling is of exactly one kind",
      'give one of `--accept`, `--defer` and `--accept-mutants`, followed by "<why>"',
    );
  }
  const { by = "self" } = flags;
  if (by === "agent") {
    throw new UsageError(
      "ruling-invalid",
      "only the author or the user can make a ruling",
      "use `--by self` or `--by user`",
    );
  }
  return { ...chosen, by, reason };
}
