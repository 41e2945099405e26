import { UsageError } from "../errors.ts";
import { redactorFor } from "../redaction/redactor.ts";
import { shellLine } from "../runner/shell.ts";

/** The words after `--` as a shell line: `usual` itself, when they are that command with its quotes taken off. */
export function typedCommand(words: string[], usual: string | null): string {
  const line = shellLine(words);
  const bare = (text: string) => text.replace(/["']/g, "").replace(/\s+/g, " ").trim();
  return usual !== null && bare(usual) === bare(line) ? usual : line;
}

/** A Verify that is given as a flag. It is committed, and the gate runs it again on another machine. */
export function portableCommand(command: string, root: string): string {
  if (redactorFor(root).hasSecret(command)) {
    throw new UsageError(
      "that command holds a secret, and would be committed; read it from an environment variable",
    );
  }
  const pieces = command.split(root);
  return pieces
    .reduce((line, piece) => `${line}${/^[\w.-]/.test(piece) ? root : "."}${piece}`)
    .trim();
}
