import type { Block } from "../markdown/blocks.ts";
import { CODE_SPAN, withoutRemarks } from "../markdown/inline.ts";

const VERBS = "create|modify|add|edit|update|delete|remove|rename|move|new";
const VERB = new RegExp(String.raw`^[*_]*(?:\p{L}[\p{L} /-]{1,24}[*_]*:[*_]*|${VERBS})\s+`, "iu");
const TOKEN = new RegExp(
  String.raw`${CODE_SPAN.source}|\[[^[\]]*\]\([^()]*\)|(?:\{[^{}\s]*\}|[^\s,;、，\x60])+`,
  "g",
);
const LINE_NUMBERS = /(?::L?\d+|#L\d+)(?:[:,–-] ?L?\d+)*$/;
const LOOKS_LIKE_PATH = /[/\\*]|\.\w|^[A-Z]\w*file$|^[A-Z]{6,}$/;

/** The paths in the value of a Files field, or in one item of the list under it. */
export function pathsIn({ kind, raw }: Pick<Block, "kind" | "raw">): string[] {
  if (kind === "code")
    return raw
      .split("\n")
      .flatMap((line) => pathsIn({ kind: "text", raw: line.replace(/\s#.*/, "") }));
  const text = withoutRemarks(raw).trim().replace(VERB, "");
  if (/^[*_]*(?:none|n\/a)(?![\w/]|[.-]\w)/i.test(text)) return [];
  const paths: string[] = [];
  // A remark runs to the end of its clause: in "a.ts - uses b.ts", b.ts is not listed.
  let inRemark = false;
  let end = 0;
  for (const token of text.matchAll(TOKEN)) {
    const gap = text.slice(end, token.index);
    const opensEntry = end === 0 || /[,;、，]/.test(gap);
    end = token.index + token[0].length;
    if (gap.includes(";")) inRemark = false;
    if (/^(?:--?|[–—:#])$/.test(token[0])) inRemark = true;
    if (inRemark) continue;
    const path = token[2]?.trim() ?? barePath(token[0]);
    const isWholeEntry = opensEntry && /^\s*(?:$|[,;、，])/.test(text.slice(end, end + 8));
    if (token[2] || isWholeEntry || LOOKS_LIKE_PATH.test(path)) paths.push(normalizePath(path));
  }
  return paths.filter((path) => /[\p{L}\p{N}*]/u.test(path));
}

function barePath(token: string): string {
  const text = /^\[`?(.*?)`?\](?:\(.*\))?$/.exec(token)?.[1] ?? token;
  if (/^(?:[*_]+|e\.g\.|i\.e\.|etc\.?|and\/or)$/.test(text)) return "";
  return text
    .replace(/^(\*\*|")([^*/].*[^*/])\1$/, "$2")
    .replace(/\\([_*[\]])/g, "$1")
    .replace(/(?<=\w)[.:]$/, "");
}

function normalizePath(path: string): string {
  return path.replace(LINE_NUMBERS, "").replaceAll("\\", "/").replace(/^\.\//, "");
}

/** Whether a list item names files, rather than being the task's first step. */
export function listsFiles(block: Block): boolean {
  if (block.kind === "code") return true;
  const text = block.raw.replace(VERB, "");
  if (/^\W*(?:step|run)\b[^/.]/i.test(block.raw)) return false;
  return (
    /^[*_]*[`[]|^\S+(?:$| \()/.test(text) || LOOKS_LIKE_PATH.test(/^[^\s*]*/.exec(text)?.[0] ?? "")
  );
}
