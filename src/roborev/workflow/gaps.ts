import { isAnothers } from "../../ledger/rules/claims.ts";
import type { Task, Work } from "../../ledger/work.ts";
import { bulleted, plural } from "../../text.ts";
import type { Project } from "../../workspace/project.ts";
import { readTree, type WorkingTree } from "../../workspace/tree.ts";
import { contentOf, needsReview, unseenFiles } from "../content.ts";
import { describeFinding, describeJobs, howToRespond } from "../findings/describe.ts";
import { sortFindings } from "../findings/policy.ts";
import { historyOf, withChanges } from "../records/history.ts";
import { demandAt, gapsOf, type Moment, openGaps } from "./requirements.ts";

// Loaded only when `roborev.enabled` is on.

export type { Moment };

/** What roborev's side of the workflow still needs before this step, each with the command that supplies it. */
export async function checkpointGaps(
  project: Project,
  work: Work,
  tree: WorkingTree,
  moment: Moment,
): Promise<string[]> {
  const { repo, config } = project;
  if (demandAt(config.roborev, work, moment) === "nothing") return [];
  const { base, changes, status } = tree.snapshot;
  const history = historyOf([...tree.works.filter(({ id }) => id !== work.id), work]);
  const task = moment.at === "done" ? moment.task : undefined;
  const isOthers = task ? isAnothers(work, task) : () => false;
  const unseen = (seen: typeof history.reviewed) =>
    unseenFiles(repo, base, seen, contentOf(changes)).filter((path) => !isOthers(path));
  const { last, reviewed } = history;
  const isSkipped = last?.kind === "skip" && unseen(withChanges(reviewed, last.seen)).length === 0;
  const uncommitted = uncommittedFiles(project, status.uncommitted, work, task);
  const gaps = gapsOf(config.roborev, work, moment, {
    history,
    uncommitted,
    unreviewed: unseen(reviewed),
    isSkipped,
  });
  if (gaps.length > 0 || isSkipped || moment.at !== "finish") return gaps;
  // The other steps go by the ledger alone, to stay quick. The last one also asks whether a review was reopened since.
  const { survey } = await (await import("./status.ts")).glance(project, { work, tree });
  return openGaps(survey?.reviews ?? [], config.roborev);
}

/** Of the paths that git lists, those that a checkpoint for this task, or for the branch, needs committed. */
export function uncommittedFiles(
  { repo }: Pick<Project, "repo">,
  paths: string[],
  work?: Work,
  task?: Task,
): string[] {
  const isOthers = work && task ? isAnothers(work, task) : () => false;
  return paths
    .map((path) => path.slice(repo.prefix.length))
    .filter((path) => needsReview(path) && !isOthers(path));
}

/** What is still unresolved, for `sp status`: lines for people, and the same as JSON. */
export async function unresolved(
  project: Project,
  work: Work | undefined,
): Promise<{ lines: string[]; json: unknown }> {
  const tree = work && (await readTree(project, work));
  const history = historyOf(tree?.works ?? []);
  const { survey, problem } = await (await import("./status.ts")).glance(
    project,
    work && tree && { work, tree },
  );
  const {
    unresolved: findings,
    blockers,
    notes,
  } = sortFindings((survey ?? history).reviews, project.config.roborev);
  const uncovered = survey?.uncovered.map(({ commit }) => commit.id) ?? [];
  const pending = survey?.pending.map(({ id }) => id) ?? [];
  const skipped = history.skips.map(({ reason }) => reason);
  const items = [
    blockers.map((finding) => `blocks: ${describeFinding(finding)}; ${howToRespond(finding.id)}`),
    uncovered.length > 0
      ? `${plural(uncovered.length, "commit")} with no finished review; run \`sp checkpoint\``
      : [],
    pending.length > 0 ? `under way: ${describeJobs(pending)}` : [],
    skipped.map(
      (reason) =>
        `a checkpoint was skipped (${reason}), and the gate blocks until \`sp checkpoint\` covers it`,
    ),
    notes.map((finding) => `note: ${describeFinding(finding)}`),
    problem ? `this is only what the ledger says: ${problem}` : [],
  ].flat();
  return {
    lines: [items.length > 0 ? bulleted("roborev:", items) : "roborev: nothing is unresolved."],
    json: {
      source: survey ? "daemon" : "ledger",
      problem: problem ?? null,
      findings,
      uncovered,
      pending,
      skipped,
    },
  };
}
