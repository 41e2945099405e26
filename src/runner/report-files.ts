import { readdirSync, realpathSync, rmSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { ifAccessible, statOf, within } from "../fs/entries.ts";
import { matcher } from "../fs/glob.ts";
import { HOME } from "../fs/layout.ts";
import { stampOf } from "../fs/stamp.ts";
import type { RunOptions } from "../model/run.ts";

const NEVER_SEARCHED = [".git", "node_modules", HOME];
const GRADLE_REPORT = /[\\/]test-results[\\/][^\\/]+[\\/]TEST-[^\\/]+\.xml$/;

/** A real folder, and the path from the project's root at which a command sees it. */
type Place = [folder: string, path: string];

/** Call this before a run. It returns a function that lists the reports written since. */
export function watchReports({ cwd, testReports = [], overlays = [] }: RunOptions): () => string[] {
  if (testReports.length === 0) return () => [];
  const root = realpathSync(cwd);
  const diverted = overlays.flatMap(({ folder, changes }): Place[] => {
    const [toRoot, fromRoot] = [within(folder, root), within(root, folder)];
    if (toRoot !== undefined) return [[join(changes, toRoot), ""]];
    return fromRoot === undefined ? [] : [[changes, fromRoot]];
  });
  const find = () => [[root, ""] as Place, ...diverted].flatMap(finderOf(testReports));
  const stamps = new Map(find().map((file) => [file, stampOf(file)]));
  // Gradle skips a test task whose reports are in place, so there would be none to read.
  for (const file of stamps.keys()) ifAccessible(() => isGradleReport(file) && rmSync(file));
  return () => find().filter((file) => stampOf(file) !== stamps.get(file));
}

/** A report behind a link is left alone, since it may be another checkout's. */
function isGradleReport(file: string): boolean {
  const hasResults = GRADLE_REPORT.test(file) && statOf(join(dirname(file), "binary"));
  return Boolean(hasResults) && realpathSync(file) === file;
}

/** A link is followed only if a glob names it, as in "bazel-testlogs/". */
function finderOf(globs: string[]): (place: Place) => string[] {
  const isMatch = matcher(globs);
  const starts = globs.map(fixedPartOf);
  const walk = ([folder, at]: Place): string[] =>
    (ifAccessible(() => readdirSync(folder, { withFileTypes: true })) ?? []).flatMap((entry) => {
      const [file, path] = [join(folder, entry.name), posix.join(at, entry.name)];
      if (entry.isFile()) return isMatch(path) ? file : [];
      const isNamed = starts.some((start) => start.startsWith(`${path}/`));
      const isBelow = entry.isDirectory() && starts.some((start) => path.startsWith(start));
      return isNamed || (isBelow && !NEVER_SEARCHED.includes(entry.name)) ? walk([file, path]) : [];
    });
  return (place) => walk(place).sort();
}

/** The start of a glob, up to the first name with a wildcard. It is empty or ends in a slash. */
function fixedPartOf(glob: string): string {
  return `${glob.replace(/^\.?\/|\/$/g, "")}/`.replace(/[^/]*[*?[{(].*|^\/$/, "");
}
