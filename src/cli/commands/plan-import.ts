import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { codeOf, messageOf, UsageError } from "../../errors.ts";
import { findRoot } from "../../fs/root.ts";
import { importPlan } from "../../plan/import.ts";
import { bulleted, plural } from "../../text.ts";
import { filesOnDisk, namedPlan } from "../../workspace/documents.ts";
import type { Run } from "../call.ts";
import { say, sayJson, warn } from "../output.ts";

export const run: Run = async ({ cwd, args: [file = ""], flags: { out, json } }) => {
  const root = findRoot(cwd) ?? cwd;
  const [path, files] = [namedPlan(root, cwd, file), filesOnDisk(root)];
  const { draft, tasks, todo } = importPlan(path, files.read(path) ?? "", files);
  if (out) writeNew(cwd, out, draft);
  const summary = (where: string) =>
    bulleted(`Drafted ${plural(tasks, "task")}${where}. Left to do:`, todo);
  if (json) sayJson({ out: out ?? null, draft, tasks, todo });
  else if (out) say(`${summary(` in ${out}`)}\nThen run \`sp plan check\` on it.`);
  else {
    say(draft.trimEnd());
    warn(`${summary("")}\nTo save the draft, add --out <file>.`);
  }
  return 0;
};

function writeNew(cwd: string, out: string, draft: string): void {
  const target = resolve(cwd, out);
  try {
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, draft, { flag: "wx" });
  } catch (error) {
    const cause = codeOf(error) === "EEXIST" ? "it already exists" : messageOf(error);
    throw new UsageError(
      "cannot-write",
      `cannot write ${out}: ${cause}`,
      "give --out another file",
    );
  }
}
