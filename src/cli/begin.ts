import { Refusal, UsageError } from "../errors.ts";
import { sweep } from "../fs/files.ts";
import { withLock } from "../fs/lock.ts";
import { commitOf, tipsOf } from "../git/refs.ts";
import { rulesOf } from "../ledger/rules/sync.ts";
import { isLive, type Work } from "../ledger/work.ts";
import type { EventOf } from "../model/events.ts";
import { redactorFor } from "../redaction/redactor.ts";
import type { Project } from "../workspace/project.ts";
import { baseBranchOf, takeSnapshot } from "../workspace/snapshot.ts";
import { addedWorks, findWork } from "../workspace/store/find.ts";
import { createWork, recordLocked } from "../workspace/store/record.ts";
import type { Flags } from "./call.ts";
import { say, warn } from "./output.ts";

/** Starts new work on the branch, setting aside what is live there if the flags say so. */
export async function beginWork(
  project: Project,
  { base: named, force, reason }: Flags,
  terms: Pick<EventOf<"start">, "plan" | "sha" | "specSha">,
): Promise<Work> {
  const { root, branch, config } = project;
  if (force && reason === undefined)
    throw new UsageError('--force sets work aside, and needs `--reason "<why>"`');
  const base = named === undefined ? undefined : fixedBase(project, named);
  if (branch === baseBranchOf(project)) {
    warn(
      `you are on ${branch}, and the gate judges a branch; run \`git switch -c <name>\` before you commit, and the work follows`,
    );
  }
  sweep(root);
  return withLock(root, async () => {
    const found = await findWork(project, base);
    const after = found ? [found.work] : [];
    // Work that only might have followed its author here stays where it is: this branch may be a hotfix.
    const staysElsewhere =
      found?.borrowed &&
      !force &&
      (terms.plan.path === null || terms.plan.path !== found.work.plan.path);
    if (found && isLive(found.work) && !staysElsewhere) {
      if (!force || reason === undefined) {
        throw new Refusal(
          `"${found.work.plan.title}" is not finished on this branch; go on with \`sp status\`, switch to another branch, or set it aside with \`--force --reason "<why>"\``,
        );
      }
      after.push(
        await recordLocked(project, found, () => ({
          drafts: [{ type: "abandon", reason: redactorFor(root).prose(reason) }],
        })),
      );
      say(`Set aside "${found.work.plan.title}".`);
    }
    const snapshot = await takeSnapshot(project, config, { base });
    const origin = { base: base ?? null, branch, commit: snapshot.status.head };
    after.push(...(await addedWorks(project, snapshot)));
    return createWork(
      project,
      { type: "start", ...terms, rules: rulesOf(config), ...origin },
      after,
    );
  });
}

/** Another branch keeps its name. Anything else, such as HEAD~2, would move with the work, and becomes a commit. */
function fixedBase({ repo, branch }: Project, named: string): string {
  const isBranch =
    named !== "HEAD" && tipsOf(repo, named).some(({ ref }) => ref !== `refs/heads/${branch}`);
  const base = isBranch ? named : commitOf(repo, named);
  if (base) return base;
  throw new UsageError(
    `this clone has no branch or commit "${named}"; check \`--base\`, or fetch it`,
  );
}
