import { readNamed } from "../../fs/named.ts";
import { findRoot } from "../../fs/root.ts";
import { checkPlan, checkSpec } from "../../plan/check.ts";
import { plural } from "../../text.ts";
import { readerOf } from "../../workspace/documents.ts";
import type { Run } from "../call.ts";
import { paint, say, sayJson } from "../output.ts";

type Check = (
  path: string,
  text: string,
  read: ReturnType<typeof readerOf>,
) => { errors: string[]; warnings: string[] };

function checking(check: Check): Run {
  return async ({ cwd, args: [file = ""], flags }) => {
    const root = findRoot(cwd) ?? cwd;
    const { path, text } = readNamed(root, cwd, file);
    const { errors, warnings } = check(path, text, readerOf(root));
    if (flags.json) sayJson({ errors, warnings });
    else {
      for (const error of errors) say(`${paint("red", "error")}: ${error}`);
      for (const warning of warnings) say(`${paint("yellow", "warning")}: ${warning}`);
      say(errors.length > 0 ? `${path} has ${plural(errors.length, "error")}.` : `${path} is OK.`);
    }
    return errors.length > 0 ? 1 : 0;
  };
}

export const spec = checking(checkSpec);
export const plan = checking(checkPlan);
