import { UsageError } from "../errors.ts";
import { redactorFor } from "./redactor.ts";

const CHANGES_FOLDER =
  /(?:^|[\s;&|("'])(?:cd|pushd|-C|--(?:prefix|cwd|dir|directory))[\s=]+(\S+)\s/g;
const CURRENT_FOLDER = /^["']?\.\/?["']?[;&]*$/;

/**
 * Prepares a command that is committed and then run again, on another machine or in a sandbox. Such
 * a command cannot be redacted, so it is refused if it contains a secret. The only change is that
 * the project's own path becomes `.`, so run the result, not the original.
 */
export function portableCommand(command: string, root: string): string {
  const portable = withRelativeRoot(command, root);
  if (portable === undefined) {
    throw new UsageError(
      "command-not-portable",
      `that command is run again in other copies of the project, but it refers to ${root}`,
      "use a relative path",
    );
  }
  const redactor = redactorFor(root);
  if (redactor.hasSecret(portable)) {
    throw new UsageError(
      "command-has-secret",
      "that command would be committed, and it contains a secret or text that looks like one: " +
        `\`${redactor.command(portable)}\``,
      "read that text from an environment variable (put the command in single quotes), " +
        "or move the command into a script",
    );
  }
  return portable;
}

/** What `portableCommand` returns, or where it would refuse, the command with masks. */
export function portableOrMasked(command: string, root: string): string {
  const portable = withRelativeRoot(command, root);
  const redactor = redactorFor(root);
  return portable === undefined || redactor.hasSecret(portable)
    ? redactor.command(command)
    : portable;
}

/** Undefined where `.` would mean something else: after a change of folder, or in a URL. */
function withRelativeRoot(command: string, root: string): string | undefined {
  let [line = "", ...pieces] = command.trim().split(root);
  for (const piece of pieces) {
    const isPartOfAnotherPath = /^[\w.-]/.test(piece) || /[\w.-]$/.test(line);
    const hasMoved = [...line.matchAll(CHANGES_FOLDER)].some(
      ([, folder = ""]) => !CURRENT_FOLDER.test(folder),
    );
    if (!isPartOfAnotherPath && (hasMoved || line.endsWith("/"))) return undefined;
    line += (isPartOfAnotherPath ? root : ".") + piece;
  }
  return line;
}
