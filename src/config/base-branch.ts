import { join } from "node:path";
import { UsageError } from "../errors.ts";
import { CONFIG } from "../fs/layout.ts";
import { readText } from "../fs/read.ts";
import { peekTextAt } from "../git/objects.ts";
import { commitOf, defaultBranch, mergeBase, tipsOf } from "../git/refs.ts";
import type { Repo } from "../git/repo.ts";
import { parseConfig } from "./parse.ts";

export interface BaseBranch {
  name: string;
  /** Its tip. */
  commit: string;
}

/**
 * Finds the base branch. Unless it is named, the default branch's config decides, so that a branch
 * cannot choose its own base.
 */
export function resolveBase(root: string, repo: Repo, head: string, named?: string): BaseBranch {
  if (named !== undefined) return tipOf(repo, head, named);
  const fallback = defaultBranch(repo);
  const tip = fallback === undefined ? undefined : tipOf(repo, head, fallback);
  const text = (tip && peekTextAt(repo, tip.commit, CONFIG)) ?? readText(join(root, CONFIG)) ?? "";
  const name = parseConfig(text).baseBranch ?? fallback;
  if (name === undefined)
    throw new UsageError(
      "no-base",
      "there is no main or master branch to compare with",
      "pass `--base <ref>`",
    );
  return tip?.name === name ? tip : tipOf(repo, head, name);
}

function tipOf(repo: Repo, head: string, name: string): BaseBranch {
  const tips = tipsOf(repo, name).map(({ commit }) => commit);
  // Either the local or the remote branch may be behind, so take the newer. Skip a tip that is the
  // head itself, which would leave nothing to check.
  const isAhead = (tip: string, next: string) =>
    next !== tip && next !== head && mergeBase(repo, tip, [next]) === tip;
  const commit =
    tips.length > 0 && name !== "HEAD"
      ? tips.reduce((tip, next) => (isAhead(tip, next) ? next : tip))
      : commitOf(repo, name);
  if (commit) return { name, commit };
  throw new UsageError(
    "unknown-base",
    `this clone has no branch or commit "${name}"`,
    "fetch it, or pass another `--base <ref>`",
  );
}
