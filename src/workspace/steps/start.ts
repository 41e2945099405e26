import { Refusal, UsageError } from "../../errors.ts";
import { sweep } from "../../fs/local.ts";
import { withLock } from "../../fs/lock.ts";
import { commitOf, ignoreRule, tipsOf } from "../../git/refs.ts";
import { rulesOf } from "../../ledger/rules/sync.ts";
import { isLive, type Work } from "../../ledger/work.ts";
import { redactorFor } from "../../redaction/redactor.ts";
import { baseBranchOf } from "../base.ts";
import type { PlanSource } from "../documents.ts";
import type { Project } from "../project.ts";
import { type Snapshot, takeSnapshot } from "../snapshot.ts";
import { addedWorks, findWork } from "../store/find.ts";
import { createWork, recordLocked } from "../store/record.ts";

export interface StartOptions {
  /** The branch or commit that this branch is stacked on. */
  base?: string;
  /** Abandon the work that is in progress on this branch. This needs a reason. */
  force?: boolean;
  reason?: string;
}

/**
 * Starts new work on the current branch. `review` may refuse the plan before anything is written,
 * and says whether the reason is to be recorded with it.
 */
export async function startWork(
  project: Project,
  source: PlanSource,
  options: StartOptions,
  review: (snapshot: Snapshot) => boolean = () => false,
): Promise<{ work: Work; abandoned?: Work }> {
  const { root, branch, config } = project;
  const { force, reason } = options;
  if (force && reason === undefined) {
    throw new UsageError(
      "reason-missing",
      "--force abandons unfinished work, which needs a reason",
      'add `--reason "<why>"`',
    );
  }
  const base = options.base === undefined ? undefined : pinBase(project, options.base);
  if (branch === baseBranchOf(project)) {
    project.warn(
      `you are on ${branch}, and the gate compares a branch with it; ` +
        "run `git switch -c <name>` before you commit, and the work moves with you",
    );
  }
  sweep(root);
  return withLock(root, async () => {
    const found = await findWork(project, base);
    // Work that was started on another branch stays there, because this branch may be a hotfix.
    const isSamePlan = source.plan.path !== null && source.plan.path === found?.work.plan.path;
    const staysElsewhere = found?.borrowed && !force && !isSamePlan;
    const unfinished = found && isLive(found.work) && !staysElsewhere ? found : undefined;
    if (unfinished && !force) {
      throw new Refusal(
        "work-in-progress",
        `"${unfinished.work.plan.title}" is not finished on this branch`,
        "continue it (`sp status` shows how), switch to another branch, " +
          'or abandon it with `--force --reason "<why>"`',
      );
    }
    const snapshot = await takeSnapshot(project, config, { base });
    const why = () => redactorFor(root).prose(reason ?? "");
    const explained = review(snapshot) ? { reason: why() } : {};
    const abandoned =
      unfinished &&
      (await recordLocked(project, unfinished, () => ({
        drafts: [{ type: "abandon", reason: why() }],
      })));
    const origin = { base: base ?? null, branch, commit: snapshot.status.head };
    const earlier = [abandoned ?? found?.work ?? [], await addedWorks(project, snapshot)].flat();
    const start = {
      type: "start" as const,
      ...source,
      rules: rulesOf(config),
      ...origin,
      ...explained,
    };
    warnOfIgnoredDocuments(project, source);
    return { work: createWork(project, start, earlier), abandoned };
  });
}

/** Another branch keeps its name. A ref such as HEAD~2 would move, so it becomes a commit id. */
function pinBase({ repo, branch }: Project, name: string): string {
  const isOtherBranch =
    name !== "HEAD" && tipsOf(repo, name).some(({ ref }) => ref !== `refs/heads/${branch}`);
  const base = isOtherBranch ? name : commitOf(repo, name);
  if (base) return base;
  throw new UsageError(
    "unknown-base",
    `this clone has no branch or commit "${name}"`,
    "check `--base`, or fetch it",
  );
}

function warnOfIgnoredDocuments({ repo, warn }: Project, { plan }: PlanSource): void {
  for (const path of [plan.path ?? [], plan.spec?.path ?? []].flat()) {
    const rule = ignoreRule(repo, path);
    if (!rule) continue;
    warn(`git ignores ${path} (${rule}), but the gate needs it; run \`git add -f ${path}\``);
  }
}
