import { readNamed } from "../../fs/named.ts";
import { findRoot } from "../../fs/root.ts";
import { type Checked, checkPlan, checkSpec, type ReadFile } from "../../plan/check.ts";
import { plural } from "../../text.ts";
import { readerOf } from "../../workspace/documents.ts";
import type { Run } from "../call.ts";
import { paint, sayJson, sayLine } from "../output.ts";

type DocumentChecker = (path: string, text: string, read: ReadFile) => Checked;

function checkCommand(check: DocumentChecker): Run {
  return async ({ cwd, args: [file = ""], flags }) => {
    const root = findRoot(cwd) ?? cwd;
    const { path, text } = readNamed(root, cwd, file);
    const { errors, warnings } = check(path, text, readerOf(root));
    if (flags.json) sayJson({ errors, warnings });
    else {
      for (const error of errors) sayLine(`${paint("red", "error")}: ${error}`);
      for (const warning of warnings) sayLine(`${paint("yellow", "warning")}: ${warning}`);
      const result = errors.length > 0 ? `has ${plural(errors.length, "error")}` : "is OK";
      sayLine(`${path} ${result}.`);
    }
    return errors.length > 0 ? 1 : 0;
  };
}

export const spec = checkCommand(checkSpec);
export const plan = checkCommand(checkPlan);
