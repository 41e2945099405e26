// Which of a pull request's files need roborev's review, and what to do if its author cannot get
// one.
import { HOME } from "../fs/layout.ts";
import type { Change } from "../git/changes.ts";
import { isDependencyFile } from "../languages/file-kinds.ts";
import type { Finding } from "../model/finding.ts";
import { isLockfile, type ShowingRules } from "../roborev/coverage/shown.ts";
import { excludedBy, SETTINGS_FILE, settingsAt } from "../roborev/settings.ts";
import { listOf } from "../text.ts";
import type { Facts } from "./facts.ts";

/** Files that say what is installed, but are also programs or copies of them. */
const RUNS_CODE = [
  /^(vendor|third_party)\/|(^|\/)\.[^/]+\//,
  /(^|\/)(Dockerfile|(docker-)?compose[^/]*\.ya?ml|Jenkinsfile|azure-pipelines|\.gitlab-ci)/,
];

function neededChanges({ head, reverted }: Facts): Change[] {
  const isNeeded = ({ path, kind, isGenerated }: Change) =>
    kind !== "ignored" && !isGenerated && !isLockfile(path);
  return reverted ? [] : head.changes.filter(isNeeded);
}

/**
 * The files that need a review, and the level of a finding that they have had none. A routine
 * change, such as a bot's update of a dependency, only warns.
 */
export function reviewNeed(facts: Facts): { paths: string[]; level: "block" | "warn" } {
  const paths = neededChanges(facts).map(({ path }) => path);
  const isSetUp = (path: string) =>
    path.startsWith(`${HOME}/`) || (facts.isFirstConfig && facts.head.kindOf(path) === "support");
  const isRoutine = (path: string) =>
    facts.unrecorded.harmless.has(path) ||
    isSetUp(path) ||
    (isDependencyFile(path) && !RUNS_CODE.some((pattern) => pattern.test(path)));
  const others = paths.filter((path) => !isRoutine(path));
  return others.length > 0 ? { paths: others, level: "block" } : { paths, level: "warn" };
}

export function showingRules({ config, base }: Facts): ShowingRules {
  return { paths: config.paths, docsDir: config.docsDir, baseTip: base.commit };
}

/** The team may keep files from its reviewer, but the gate must not call those reviewed. */
export function excludedByTeam(facts: Facts): Finding[] {
  const isExcluded = excludedBy(settingsAt(facts.repo, facts.base.commit));
  const paths = neededChanges(facts)
    .map(({ path }) => path)
    .filter((path) => isExcluded(facts.repo.prefix + path));
  if (paths.length === 0) return [];
  const message =
    `roborev does not review ${listOf(paths)}: ${SETTINGS_FILE} on ${facts.base.name} ` +
    "excludes it";
  const fix = "Review it yourself, or mark it `linguist-generated` in .gitattributes if it is";
  return [{ rule: "not-checked", level: "warn", message, fix, path: paths[0] }];
}

/** A sentence to append to a fix that the author may be unable to carry out. */
export function maintainersWay({ config, head }: Facts, first: string): string {
  const override = `review the change themselves and comment \`/sp override ${head.commit} <why>\``;
  const ways = [first, config.gate.override === "nobody" ? "" : override].filter(Boolean);
  return ways.length > 0 ? `. Otherwise a maintainer can ${ways.join(", or ")}` : "";
}
