import { createHash } from "node:crypto";
import { UsageError } from "../../errors.ts";
import type { RoborevFinding } from "../../model/roborev.ts";
import { ReviewedFiles } from "../findings/files.ts";
import { parseLocation } from "../findings/policy.ts";
import type { ReviewSeverity } from "../reviews/labels.ts";
import { localQuery } from "./context.ts";
import type { CheckpointContext } from "./record.ts";
import { checkedReason } from "./respond.ts";

/**
 * Waives the findings on some lines, up to a severity. A finding of the review in CI is on no
 * daemon that the author can reach, so it is answered by its place, and this needs no daemon.
 */
export async function waivePlace(
  { checkout, current }: CheckpointContext,
  location: string,
  { reason, severity }: { reason: string; severity: ReviewSeverity },
): Promise<RoborevFinding> {
  const { root, repo } = checkout;
  if (!current) {
    const problem = "a waiver by place is recorded in the ledger, and there is no work here";
    throw new UsageError("no-work", problem, "ask a maintainer to override the check instead");
  }
  const commit = localQuery(checkout, current).branch.head;
  const anchor = new ReviewedFiles(repo, []).anchorOf(location, commit);
  if (!anchor) {
    const problem = `the last commit has no file ${parseLocation(location).path ?? location}`;
    const fix = "give the place as the check does, from the top of the repository";
    throw new UsageError("unknown-place", problem, fix);
  }
  const hash = createHash("sha256").update(JSON.stringify([anchor, severity]));
  const waiver: RoborevFinding = {
    ...{ id: `f-${hash.digest("hex").slice(0, 7)}`, severity, location, anchor, commit },
    ...{ problem: "Waived by its place.", state: "waived", reason: checkedReason(reason, root) },
  };
  await current.append(() => ({
    ...{ kind: "checkpoint", tasks: [], branch: checkout.branch, commit },
    ...{ covered: false, jobs: [], seen: [], reviews: [], waivers: [waiver] },
  }));
  return waiver;
}
