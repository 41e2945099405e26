import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../errors.ts";
import { foldersOf } from "../../fs/entries.ts";
import { LOCAL } from "../../fs/layout.ts";
import { localFolder } from "../../fs/local.ts";
import { readText } from "../../fs/read.ts";
import type { Facts } from "../../gate/facts.ts";
import { untrackedIn } from "../../git/checkout.ts";
import { readStatus } from "../../git/status.ts";
import { languageOf } from "../../languages/index.ts";
import { listOf } from "../../text.ts";
import type { Place } from "./sandbox.ts";

/** The checkout itself, if it holds its commit and no more. `scratch` is where the backups will be. */
export function openInPlace(
  { root, repo, checkout }: Pick<Facts, "root" | "repo" | "checkout">,
  env: NodeJS.ProcessEnv,
  scratch: string,
): Place {
  const status = readStatus(repo);
  const untracked = untrackedIn(status);
  const swapped = new Set(checkout.changes.map(({ path }) => repo.prefix + path));
  // Earlier steps of a CI job leave reports and installed packages about, which are not the author's changes.
  const isInstalled = (path: string) =>
    /(^|\/)(node_modules|target)\//.test(path) ||
    foldersOf(path).some((folder) => existsSync(join(repo.top, folder, "pyvenv.cfg")));
  const matters = (path: string) =>
    !untracked.has(path) ||
    swapped.has(path) ||
    (languageOf(path) !== undefined && !isInstalled(path));
  const changed = status.uncommitted.filter(matters);
  const marker = join(root, LOCAL, "in-place");
  if (changed.length > 0) throw new UsageError(refusal(changed, readText(marker)));
  const own = existsSync(join(root, LOCAL)) ? marker : join(root, LOCAL);
  localFolder(root);
  writeFileSync(marker, scratch);
  const leave = () => rmSync(own, { recursive: true, force: true });
  return { repo, root, env, untracked, lacks: () => undefined, leave };
}

function refusal(changed: string[], killed: string | undefined): string {
  const problem = `the gate swaps files in this checkout, and it has uncommitted changes: ${listOf(changed)}`;
  return killed === undefined
    ? `${problem}; commit or git-ignore them, or run \`sp gate\` without \`--in-place\``
    : `${problem}. An earlier gate was killed here, or is still running; if they are its own, \`git stash -u\` sets them aside. Git-ignored files as it found them are in ${join(killed, "outputs")}`;
}
