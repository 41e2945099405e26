import { Refusal } from "../errors.ts";
import { CONFIG, HOME, ledgerPath } from "../fs/layout.ts";
import { ignoreRule } from "../git/refs.ts";
import type { Repo } from "../git/repo.ts";

const COMMITTED = ["config.yml", ".gitattributes", "ledger/", "ledger/**"];

/** Describes an ignore rule that would keep the config or a ledger out of a commit, if any does. */
export function ignoreProblem(repo: Repo): Refusal | undefined {
  const rule = ignoreRule(repo, ledgerPath("work")) ?? ignoreRule(repo, CONFIG);
  if (rule === undefined) return undefined;
  const problem = `git ignores files that the gate needs committed (${rule})`;
  return new Refusal("ledger-ignored", problem, fixFor(rule));
}

function fixFor(rule: string): string {
  if (rule.includes(HOME) && !rule.includes(`${HOME}/.gitignore`)) {
    const lines = [`**/${HOME}/*`, ...COMMITTED.map((path) => `!**/${HOME}/${path}`)];
    return ["replace that line with these:", ...lines].join("\n  ");
  }
  return (
    "add `!*/`, `!config.yml` and `!ledger/**` as the last lines of " +
    `${HOME}/.gitignore, or remove the rule`
  );
}
