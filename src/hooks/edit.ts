import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { CONFIG, HOME, LEDGERS, LOCAL, PROSE } from "../fs/layout.ts";
import { realPath } from "../fs/real-path.ts";
import { findRoot } from "../fs/root.ts";
import { answer } from "./answer.ts";

const EVIDENCE =
  "sp: only sp writes the ledger and its local files. Record evidence with `sp test`, " +
  "`sp review` and `sp done`; `sp status` names the next step.";
const SETTINGS =
  `sp: ${CONFIG} contains the team's rules. ` +
  "If the user asked for this change, make it with `sp config <key> <value>`.";
const NO_TASK =
  "sp: enforce is on and this branch has no unfinished work, so code cannot be edited yet. " +
  'Run `sp quick "<what>"` for a small change, `sp start <plan>` for a feature, or ' +
  "`sp reopen <task>` for a late fix. Documents can be edited at any time.";

const GUARDED = new Map([
  [HOME, EVIDENCE],
  [LEDGERS, EVIDENCE],
  [LOCAL, EVIDENCE],
  [CONFIG, SETTINGS],
]);
/** Linux's limit. The host cannot write a longer path, so there is nothing to guard. */
const MAX_PATH = 4096;

/** A file, as a project's root and the path segments from there. */
interface ProjectFile {
  root: string;
  segments: string[];
}

/** The reason to refuse an edit of these files, or undefined if it is allowed. */
export async function refuseEdit(paths: string[], cwd: string): Promise<string | undefined> {
  const targets: ProjectFile[] = [];
  for (const path of paths) {
    const typed = resolve(cwd, path);
    if (typed.length > MAX_PATH) continue;
    const real = realPath(typed);
    const target = locate(real, cwd);
    // The guarded folder may itself be a link, so the path as it was typed counts too.
    const reason =
      guardReason(target) ?? (real === typed ? undefined : guardReason(locate(typed, cwd)));
    if (reason) return reason;
    if (target && canonicalName(target.segments[0]) !== HOME && !PROSE.test(real))
      targets.push(target);
  }
  for (const { root, segments } of targets) {
    const restriction = await answer(root, "edit");
    if (!restriction) continue;
    const docs = foldCase(realPath(resolve(root, restriction.docsDir)));
    if (!segmentsFrom(docs, foldCase(resolve(root, ...segments)))) return NO_TASK;
  }
  return undefined;
}

function locate(file: string, cwd: string): ProjectFile | undefined {
  const root = findRoot(dirname(file)) ?? findRoot(realPath(cwd));
  const segments = root && segmentsFrom(root, file);
  return root && segments ? { root, segments } : undefined;
}

function segmentsFrom(folder: string, file: string): string[] | undefined {
  const path = relative(folder, file);
  const segments = path.split(sep);
  return segments[0] === ".." || isAbsolute(path) ? undefined : segments;
}

function guardReason(file: ProjectFile | undefined): string | undefined {
  return file && GUARDED.get(file.segments.slice(0, 2).map(canonicalName).join("/"));
}

/** Drops what macOS or Windows ignores in a name: case, trailing dots and spaces, `:stream`. */
function canonicalName(name = ""): string {
  return name.toLowerCase().replace(/:.*|(?<![. ])[. ]+(:.*)?$/, "");
}

function foldCase(path: string): string {
  return process.platform === "darwin" ? path.toLowerCase() : path;
}
