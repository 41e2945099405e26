import { join } from "node:path";
import { UsageError } from "../errors.ts";
import { BUNDLE, bundleFiles } from "../fs/bundle.ts";
import { HOME } from "../fs/layout.ts";
import type { PendingChanges } from "../fs/pending-changes.ts";
import { readText } from "../fs/read.ts";
import { PRETTIER_IGNORE, replaceCopy, usesPrettier } from "../fs/vendor.ts";
import { ignoreRule } from "../git/refs.ts";
import type { Repo } from "../git/repo.ts";
import type { AfterSave } from "../model/setup.ts";

export const ACTION_COPY = `${HOME}/action`;

/** Plans a copy of this sp's Action in the project, committed to git and hidden from Prettier. */
export function vendorAction(changes: PendingChanges, repo: Repo): AfterSave {
  replaceCopy(changes, ACTION_COPY, actionFiles());
  const findIgnoreRule = () => ignoreRule(repo, `${ACTION_COPY}/action.yml`);
  if (findIgnoreRule()) changes.addLines(`${HOME}/.gitignore`, ["!action/"]);
  const hidesFromPrettier =
    usesPrettier(changes.root) &&
    !/^\/?\.superpowers\/?$/m.test(changes.read(PRETTIER_IGNORE) ?? "");
  if (hidesFromPrettier) changes.addLines(PRETTIER_IGNORE, [`${HOME}/`]);

  return ({ say, warn }) => {
    say(`Copied the Action to ${ACTION_COPY}; run this again to update it.`);
    if (hidesFromPrettier) say(`Added ${HOME}/ to ${PRETTIER_IGNORE}.`);
    const rule = findIgnoreRule();
    if (rule) warn(`git ignores ${ACTION_COPY}, which must be committed; remove the rule ${rule}`);
  };
}

function actionFiles(): Map<string, string> {
  const manifest = readText(join(BUNDLE, "../action.yml"));
  if (manifest === undefined) {
    throw new UsageError(
      "no-action",
      "this copy of sp does not include the Action",
      "run the installed sp, or pass `--action owner/repo@ref`",
    );
  }
  return new Map([
    ["action.yml", manifest],
    // Many projects ignore every folder called dist or lib.
    [".gitignore", "!*\n"],
    [".gitattributes", "dist/** linguist-generated\n"],
    ...[...bundleFiles(["action.cjs"])].map(([path, code]) => [`dist/${path}`, code] as const),
  ]);
}
