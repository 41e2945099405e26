import { shellLine } from "../runner/shell.ts";

/**
 * Joins the words after `--` into a shell line. When they are the `usual` command minus the quotes
 * that the user's shell removed, returns `usual` itself.
 */
export function typedCommand(words: string[], usual: string | null): string {
  const line = shellLine(words);
  const bare = (text: string) => text.replace(/["']/g, "").replace(/\s+/g, " ").trim();
  return usual !== null && bare(usual) === bare(line) ? usual : line;
}
