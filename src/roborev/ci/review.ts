// `roborev.ci: review`: one review of a pull request's whole range, by a throwaway daemon.
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import * as z from "zod/mini";
import { removeTree } from "../../fs/entries.ts";
import { changedFiles } from "../../git/changes.ts";
import { checkOutForReview } from "../../git/review-copy.ts";
import { RoborevFinding } from "../../model/roborev.ts";
import { redactorFor } from "../../redaction/redactor.ts";
import type { Branch } from "../coverage/branch.ts";
import { hiddenFinder, type ShowingRules } from "../coverage/shown.ts";
import type { Daemon } from "../daemon/client.ts";
import { Unavailable } from "../daemon/http.ts";
import { ReviewedFiles } from "../findings/files.ts";
import { downloadReviews } from "../reviews/download.ts";
import { SETTINGS_FILE, settingsAt } from "../settings.ts";
import { describeOutcome, pollJobs } from "../workflow/wait.ts";
import { withThrowawayDaemon } from "./throwaway.ts";

/** What the `review` job hands to the `report` job. Its text is redacted. */
export const CiReview = z.object({
  commit: z.string(),
  /** Why there is no review. */
  failure: z.optional(z.string()),
  /** The files that the reviewer had to be shown, and was not. */
  hidden: z.array(z.string()),
  findings: z.array(RoborevFinding),
});
export type CiReview = z.infer<typeof CiReview>;

export interface ReviewRequest {
  root: string;
  branch: Branch;
  showing: ShowingRules;
  timeoutSeconds: number;
  /** A folder for temporary files. */
  temp: string;
  /** The environment of the daemon and its agent. */
  env: NodeJS.ProcessEnv;
  log: (message: string) => void;
}

const MAX_HIDDEN = 50;
/** An agent's hooks and servers. Even the base's may run scripts that the pull request changed. */
const AGENT_PROGRAMS = [
  /(^|\/)\.(claude|codex|gemini|cursor|factory|opencode|kiro|kilo(code)?|pi|github\/hooks)\//i,
  /(^|\/)(\.?mcp|opencode|kilo(code)?)\.jsonc?$/i,
];
/** Other files that steer an agent, git or roborev. The reviewer still sees their diffs. */
const INSTRUCTIONS = /(^|\/)(\.|(AGENTS?|CLAUDE|GEMINI)(\.\w+)?\.md$)/i;

function sourceOf(path: string) {
  if (AGENT_PROGRAMS.some((pattern) => pattern.test(path))) return "neither";
  return INSTRUCTIONS.test(path) ? "base" : "head";
}

export async function reviewRange(request: ReviewRequest): Promise<CiReview> {
  const { root, branch, showing } = request;
  const { repo, head } = branch;
  const scratch = mkdtempSync(join(request.temp, "sp-review-"));
  const checkout = join(scratch, "checkout");
  try {
    const commits = { base: showing.baseTip, head };
    checkOutForReview(repo, checkout, commits, sourceOf);
    // A commit's message must not call off the review, nor a hook run the pull request's scripts.
    const { excluded_commit_patterns, hooks, ...settings } = settingsAt(repo, showing.baseTip);
    writeFileSync(join(checkout, SETTINGS_FILE), stringify(settings));
    return await withThrowawayDaemon(join(scratch, "data"), request.env, (daemon) =>
      reviewOnce(daemon, checkout, request),
    );
  } catch (error) {
    if (!(error instanceof Unavailable)) throw error;
    const failure = redactorFor(root).prose(error.problem).slice(0, 600);
    return { commit: head, failure, hidden: [], findings: [] };
  } finally {
    removeTree(scratch);
  }
}

async function reviewOnce(daemon: Daemon, checkout: string, request: ReviewRequest) {
  const { root, branch, showing, timeoutSeconds, log } = request;
  const { repo, base, head } = branch;
  const noReview = (why: string) => new Unavailable("roborev-failed", why, "");
  const queued = await daemon.enqueue(checkout, `${base}..${head}`, "low");
  if (typeof queued === "string") throw noReview(`roborev would not review it (${queued})`);
  await pollJobs(daemon, [queued.id], Date.now() + timeoutSeconds * 1000, log);
  const job = (await daemon.job(queued.id)) ?? queued;
  const redact = (text: string) => redactorFor(root).prose(text.replaceAll(`${checkout}/`, ""));
  const review = (await downloadReviews({ daemon, redact }, [job])).get(job);
  if (!review) throw noReview(describeOutcome(job));
  const paths = changedFiles(repo, base, head).map(({ path }) => path);
  const files = new ReviewedFiles(
    repo,
    paths.map((path) => repo.prefix + path),
  );
  return {
    commit: head,
    hidden: hiddenFinder(branch, showing)(paths, review.shown).slice(0, MAX_HIDDEN),
    findings: review.findings.map(({ id, severity, problem, location }): RoborevFinding => {
      const anchor = files.anchorOf(location, head);
      return { id, severity, problem, location, anchor, state: "open" };
    }),
  };
}
