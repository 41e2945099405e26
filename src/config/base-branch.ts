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

/** The base branch's tip. Left unnamed, it is what the default branch's config says: a branch cannot pick its own. */
export function resolveBase(root: string, repo: Repo, head: string, named?: string): BaseBranch {
  if (named !== undefined) return tipOf(repo, head, named);
  const fallback = defaultBranch(repo);
  const tip = fallback === undefined ? undefined : tipOf(repo, head, fallback);
  const text = (tip && peekTextAt(repo, tip.commit, CONFIG)) ?? readText(join(root, CONFIG)) ?? "";
  const name = parseConfig(text).baseBranch ?? fallback;
  if (name === undefined)
    throw new UsageError("there is no main or master branch to compare with; pass `--base <ref>`");
  return tip?.name === name ? tip : tipOf(repo, head, name);
}

function tipOf(repo: Repo, head: string, name: string): BaseBranch {
  const tips = tipsOf(repo, name).map(({ commit }) => commit);
  // The local branch or the remote's may be behind. One that already holds the head has nothing left to judge.
  const ahead = (tip: string, next: string) =>
    next !== tip && next !== head && mergeBase(repo, tip, [next]) === tip;
  const commit =
    tips.length > 0 && name !== "HEAD"
      ? tips.reduce((tip, next) => (ahead(tip, next) ? next : tip))
      : commitOf(repo, name);
  if (commit) return { name, commit };
  throw new UsageError(
    `this clone has no branch or commit "${name}"; fetch it, or pass another \`--base <ref>\``,
  );
}
