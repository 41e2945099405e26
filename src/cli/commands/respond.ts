import { UsageError } from "../../errors.ts";
import { describeFinding, shortId } from "../../roborev/findings/describe.ts";
import { withoutRepeats } from "../../roborev/findings/policy.ts";
import { respondToFinding } from "../../roborev/workflow/respond.ts";
import { waivePlace } from "../../roborev/workflow/waive-place.ts";
import { bulleted } from "../../text.ts";
import type { Run } from "../call.ts";
import { openCheckpointContext } from "../checkpointing.ts";
import { say, sayJson, sayLine } from "../output.ts";

export const run: Run = async (call) => {
  const { fixed, waive, reason, severity, base, json } = call.flags;
  const [named = ""] = call.args;
  const isPlace = /[./:]/.test(named);
  const refuse = (problem: string, fix: string) => new UsageError("bad-flags", problem, fix);
  if (!fixed === (waive === undefined)) {
    const fix = 'pass exactly one of `--fixed` and `--waive "<why>"`';
    throw refuse("a finding is either fixed or waived", fix);
  }
  if (reason !== undefined && !fixed)
    throw refuse("--reason goes with --fixed", "give a waiver's reason to `--waive`");
  if (isPlace ? fixed : severity) {
    const problem = "only a waiver can name a place, and only such a waiver takes --severity";
    throw refuse(problem, "name the finding by its id, which `sp checkpoint` lists");
  }
  const context = await openCheckpointContext(call);
  if (isPlace && waive !== undefined) {
    if (context.checkout.config.roborev.ci === "live")
      throw refuse("a live gate reads only the daemon's answers", "name the finding by its id");
    const waiver = await waivePlace(context, named, {
      reason: waive,
      severity: severity ?? "high",
    });
    const what = `Findings at ${named} are waived up to ${waiver.severity}`;
    if (json) sayJson(waiver);
    else sayLine(`${what}, until those lines change. Commit the ledger.`);
    return 0;
  }
  const response = { state: fixed ? "fixed" : "waived", reason: waive ?? reason, base } as const;
  const result = await respondToFinding(context, named, response);
  const { id, state, job, closed, commit, task, unresolved, blockers } = result;
  if (json) {
    sayJson({ id, state, job, closed, commit, findings: unresolved });
    return 0;
  }
  say(`${id} is ${state} at ${shortId(commit)}${closed ? `, and review ${job} is closed` : ""}.`);
  const next = blockers[0]
    ? bulleted("Still blocking:", withoutRepeats(blockers).map(describeFinding))
    : await context.whatNext?.(task);
  if (next) say(next);
  return 0;
};
