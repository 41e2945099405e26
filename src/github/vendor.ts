import { ownCopy } from "../fs/bundle.ts";
import { PRETTIER_IGNORE, readsPrettierIgnore } from "../fs/formatters.ts";
import { COPY, HOME, WORKFLOWS } from "../fs/layout.ts";
import type { PendingChanges } from "../fs/pending-changes.ts";
import { removeCopy, workflowsUsing, writeCopy } from "../fs/vendor.ts";
import { ignoreRule } from "../git/refs.ts";
import type { Repo } from "../git/repo.ts";
import type { AfterSave } from "../model/setup.ts";
import { listOf } from "../text.ts";

/** Version 0.1.0 kept a second copy here, for the Action alone. */
export const OLD_COPY = `${HOME}/action`;

/**
 * Plans the project's copy of sp, committed to git and hidden from Prettier. Call this after the
 * workflows have been planned.
 */
export function vendorAction(changes: PendingChanges, repo: Repo): AfterSave {
  const changedBefore = changes.paths.length;
  writeCopy(changes, COPY, ownCopy());
  const usersOfOldCopy = workflowsUsing(changes, OLD_COPY);
  if (usersOfOldCopy.length > 0) writeCopy(changes, OLD_COPY, ownCopy());
  else removeCopy(changes, OLD_COPY);
  const isChanged = changes.paths.length > changedBefore;
  // Many projects ignore every folder called bin or lib.
  const folders = usersOfOldCopy.length > 0 ? ["bin", "action"] : ["bin"];
  changes.addLines(
    `${HOME}/.gitignore`,
    folders.flatMap((name) => [`!${name}/`, `!${name}/**`]),
  );
  const hidesFromPrettier =
    readsPrettierIgnore(changes.root) &&
    !/^\/?\.superpowers\/?$/m.test(changes.read(PRETTIER_IGNORE) ?? "");
  // A workflow that has been reformatted counts as edited, and is no longer updated.
  const workflows = repo.prefix === "" ? [`${WORKFLOWS}/sp.yml`, `${WORKFLOWS}/sp-rerun.yml`] : [];
  if (hidesFromPrettier) changes.addLines(PRETTIER_IGNORE, [`${HOME}/`, ...workflows]);

  return ({ say, warn }) => {
    if (isChanged) say(`Copied sp and its Action to ${COPY}; run \`sp init\` to update them.`);
    if (hidesFromPrettier) say(`Added sp's files to ${PRETTIER_IGNORE}.`);
    if (usersOfOldCopy.length > 0) {
      warn(
        `there is a second copy in ${OLD_COPY}, for ${listOf(usersOfOldCopy)}; ` +
          `change that path to ${COPY} there, and \`sp init\` will delete the copy`,
      );
    }
    const rule = ignoreRule(repo, `${COPY}/action.yml`);
    if (rule) warn(`git ignores ${COPY}, which must be committed; remove the rule ${rule}`);
  };
}
