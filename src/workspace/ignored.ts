import { Refusal } from "../errors.ts";
import { CONFIG, HOME, ledgerPath } from "../fs/layout.ts";
import { ignoreRule } from "../git/refs.ts";
import type { Repo } from "../git/repo.ts";

/** How to mend an ignore rule that would keep the config or a ledger out of a commit; undefined if none would. */
export function ignoreProblem(repo: Repo): Refusal | undefined {
  const rule = ignoreRule(repo, ledgerPath("work")) ?? ignoreRule(repo, CONFIG);
  if (rule === undefined) return undefined;
  const kept = ["config.yml", ".gitattributes", "ledger/", "ledger/**"].map(
    (path) => `!**/${HOME}/${path}`,
  );
  const remedy =
    rule.includes(HOME) && !rule.includes(`${HOME}/.gitignore`)
      ? `replace that line with these:\n${[`**/${HOME}/*`, ...kept].map((line) => `  ${line}`).join("\n")}`
      : `add \`!*/\`, \`!config.yml\` and \`!ledger/**\` as the last lines of ${HOME}/.gitignore, or remove the rule`;
  const problem = `git ignores files that the gate needs committed (${rule})`;
  return new Refusal("ledger-ignored", problem, remedy);
}
