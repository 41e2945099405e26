import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse } from "smol-toml";
import { setSetting } from "../config/edit.ts";
import { parseConfig } from "../config/parse.ts";
import { messageOf, Refusal } from "../errors.ts";
import { CONFIG, LEDGERS } from "../fs/layout.ts";
import { lineEndingOf, type PendingChanges } from "../fs/pending-changes.ts";
import { peekText } from "../fs/read.ts";
import { ownHooksFolder } from "../git/hooks.ts";
import { openRepo, type Repo } from "../git/repo.ts";
import type { AfterSave } from "../model/setup.ts";
import { bulleted } from "../text.ts";
import { LEDGER_MARK } from "./findings/describe.ts";
import { listIn, parseSettings, SETTINGS_FILE, type Settings } from "./settings.ts";

const HOOK_NAME = "prepare-commit-msg";
// roborev can skip a commit only by its message. An amend is left alone: git shows a hook only what
// is added to the commit, and not all that it changes.
const HOOK = `#!/bin/sh
# Written by \`sp init --roborev\`. It tells roborev not to review a commit of sp's ledger alone.
[ "$2" = message ] || exit 0
git diff --cached --quiet && exit 0
git diff --cached --quiet -- ':(top,glob,exclude)**/${LEDGERS}/**' || exit 0
git interpret-trailers --in-place --if-exists doNothing --trailer 'Skip-Review: ${LEDGER_MARK}' "$1"
exit 0
`;

/** Plans the settings of both tools that the integration needs. It runs nothing of roborev's. */
export function initRoborev(changes: PendingChanges): AfterSave {
  const repo = openRepo(changes.root);
  const config = changes.read(CONFIG) ?? "";
  const { enabled, mode, ci } = parseConfig(config).roborev;
  if (!enabled) changes.write(CONFIG, setSetting(config, "roborev.enabled", "true"));
  const path = repo.prefix.replace(/[^/]+/g, "..") + SETTINGS_FILE;
  const existing = changes.read(path);
  const withoutLedger = addToList(existing ?? "", "exclude_patterns", repo.prefix + LEDGERS);
  const text = addToList(withoutLedger, "excluded_commit_patterns", LEDGER_MARK);
  changes.write(path, text);
  return ({ say, warn }) => {
    const verb = existing === undefined ? "Wrote" : text === existing ? "Kept" : "Updated";
    say(`roborev is on. ${verb} ${SETTINGS_FILE}.`);
    say(
      installHook(repo)
        ? `This clone's ${HOOK_NAME} hook tells roborev to skip commits of the ledger alone.`
        : `Your git hooks were left as they are. Put "${LEDGER_MARK}" in the message of a commit ` +
            "of the ledger alone, and roborev will skip it.",
    );
    if (parseSettings(text).post_commit_review === "branch")
      warn('with `post_commit_review = "branch"`, even such a commit costs a review of the branch');
    say(
      bulleted("Left to do for roborev:", [
        mode === "task"
          ? "Run `roborev init`, which starts its daemon and has each commit reviewed at once."
          : "Run `roborev daemon start`. Do not install its hook, which reviews every commit.",
        `Commit ${SETTINGS_FILE} and ${CONFIG}, and merge them.`,
        ...(ci === "ledger"
          ? [
              "To have CI verify the review: `sp config roborev.ci review`, then `sp init " +
                "--github`.",
            ]
          : []),
      ]),
    );
  };
}

/** Returns false if the clone has such a hook of its own, or keeps its hooks elsewhere. */
function installHook(repo: Repo): boolean {
  const folder = ownHooksFolder(repo);
  if (!folder) return false;
  const file = join(folder, HOOK_NAME);
  if (existsSync(file)) return peekText(file) === HOOK;
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(file, HOOK, { mode: 0o755, flag: "wx" });
    return true;
  } catch {
    // An agent's sandbox may keep .git read-only, and the hook only saves a review.
    return false;
  }
}

/** Adds an item to a top-level list of a TOML file, and keeps the rest of its text. */
function addToList(text: string, key: string, item: string): string {
  const [mark = ""] = /^\uFEFF/.exec(text) ?? [];
  const body = text.slice(mark.length);
  const before = readSettings(body);
  if (listIn(before, key).includes(item)) return text;
  const value = JSON.stringify(item);
  const openings = body.matchAll(new RegExp(`^[ \\t]*["']?${key}["']?[ \\t]*=[ \\t]*\\[`, "gm"));
  const separator = listIn(before, key).length > 0 ? ", " : "";
  const candidates = [
    `${key} = [${value}]${lineEndingOf(body)}${body}`,
    ...[...openings].map(({ 0: opening, index }) => {
      const at = index + opening.length;
      return body.slice(0, at) + value + separator + body.slice(at);
    }),
  ];
  const wanted = { ...before, [key]: [item, ...listIn(before, key)] };
  const edited = candidates.find((one) => isDeepStrictEqual({ ...parseSettings(one) }, wanted));
  if (edited !== undefined) return mark + edited;
  const problem = `\`${key}\` in ${SETTINGS_FILE} is not a list of strings`;
  throw new Refusal("roborev-settings", problem, "fix it, and run this command again");
}

function readSettings(text: string): Settings {
  try {
    return parse(text);
  } catch (error) {
    const problem = `${SETTINGS_FILE} cannot be read: ${messageOf(error).split("\n", 1)[0]}`;
    throw new Refusal("roborev-settings", problem, "fix it, and run this command again");
  }
}
