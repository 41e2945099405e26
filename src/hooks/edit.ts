import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { CONFIG, HOME, LEDGERS, LOCAL, PROSE } from "../fs/layout.ts";
import { realPath } from "../fs/real-path.ts";
import { findRoot } from "../fs/root.ts";
import { answer } from "./answer.ts";

const EVIDENCE =
  "sp: only sp writes the ledger and its local files. Record evidence with `sp test`, `sp review` and `sp done`; `sp status` names the next step.";
const SETTINGS = `sp: ${CONFIG} holds the team's rules. If the user asked for this change, make it with \`sp config <key> <value>\`.`;
const NO_TASK =
  'sp: enforce is on and this branch has no unfinished work, so code cannot be edited yet. Run `sp quick "<what>"` for a small change, `sp start <plan>` for a feature, or `sp reopen <task>` for a late fix. Documents can be edited at any time.';

const GUARDED = new Map([
  [HOME, EVIDENCE],
  [LEDGERS, EVIDENCE],
  [LOCAL, EVIDENCE],
  [CONFIG, SETTINGS],
]);
/** Linux's limit. The host's own write fails past it, so there is nothing to guard. */
const MAX_PATH = 4096;

/** A file in a project, by the steps from its root. */
interface Place {
  root: string;
  steps: string[];
}

/** Why these files may not be edited now, if any may not. */
export async function refuseEdit(paths: string[], cwd: string): Promise<string | undefined> {
  const targets: Place[] = [];
  for (const path of paths) {
    const typed = resolve(cwd, path);
    if (typed.length > MAX_PATH) continue;
    const real = realPath(typed);
    const target = placeOf(real, cwd);
    // The guarded folder may itself be a link, so the path as it was typed counts too.
    const reason = guardOf(target) ?? (real === typed ? undefined : guardOf(placeOf(typed, cwd)));
    if (reason) return reason;
    if (target && plain(target.steps[0]) !== HOME && !PROSE.test(real)) targets.push(target);
  }
  for (const { root, steps } of targets) {
    const closed = await answer(root, "edit");
    if (
      closed &&
      !stepsFrom(folded(realPath(resolve(root, closed.docsDir))), folded(resolve(root, ...steps)))
    )
      return NO_TASK;
  }
  return undefined;
}

function placeOf(file: string, cwd: string): Place | undefined {
  const root = findRoot(dirname(file)) ?? findRoot(realPath(cwd));
  const steps = root && stepsFrom(root, file);
  return root && steps ? { root, steps } : undefined;
}

function stepsFrom(folder: string, file: string): string[] | undefined {
  const path = relative(folder, file);
  const steps = path.split(sep);
  return steps[0] === ".." || isAbsolute(path) ? undefined : steps;
}

function guardOf(place: Place | undefined): string | undefined {
  return place && GUARDED.get(place.steps.slice(0, 2).map(plain).join("/"));
}

/** A name without what macOS or Windows would disregard: case, trailing dots and spaces, and a `:stream`. */
function plain(name = ""): string {
  return name.toLowerCase().replace(/:.*|(?<![. ])[. ]+(:.*)?$/, "");
}

function folded(path: string): string {
  return process.platform === "darwin" ? path.toLowerCase() : path;
}
