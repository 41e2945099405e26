import { UsageError } from "../../errors.ts";
import { describeFinding, shortId } from "../../roborev/findings/describe.ts";
import { respondToFinding } from "../../roborev/workflow/respond.ts";
import { bulleted } from "../../text.ts";
import type { Run } from "../call.ts";
import { openCheckpointContext } from "../checkpointing.ts";
import { say, sayJson } from "../output.ts";

export const run: Run = async (call) => {
  const { fixed, waive, base, json } = call.flags;
  if (!fixed === (waive === undefined)) {
    const fix = 'pass exactly one of `--fixed` and `--waive "<why>"`';
    throw new UsageError("bad-flags", "a finding is either fixed or waived", fix);
  }
  const context = await openCheckpointContext(call);
  const result = await respondToFinding(context, call.args[0] ?? "", { waive, base });
  const { id, state, job, closed, commit, task, unresolved, blockers } = result;
  if (json) {
    sayJson({ id, state, job, closed, commit, findings: unresolved });
    return 0;
  }
  say(`${id} is ${state} at ${shortId(commit)}${closed ? `, and review ${job} is closed` : ""}.`);
  const next = blockers[0]
    ? bulleted("Still blocking:", blockers.map(describeFinding))
    : await context.whatNext?.(task);
  if (next) say(next);
  return 0;
};
