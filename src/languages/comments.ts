// Comments and layout, told from code without a parser. This serves languages that sp cannot parse.

const QUOTED = String.raw`"""[^]*?"""|'''[^]*?'''|"(?:\\[^]|[^"\\])*"|'(?:\\[^]|[^'\\])*'`;
/** Here documents, raw strings and the like, in which a comment's marker is only text. */
const RAW = [
  String.raw`<<<?[-~]?(?: (?=["'A-Z]))?(["']?)(?<end>[A-Za-z_]\w*)\2[^]*?\n\s*\k<end>\b`,
  String.raw`\bR"(?<tag>\w*)\([^]*?\)\k<tag>"|@"(?:""|[^"])*"|\x60[^\x60]*\x60`,
  String.raw`(?<!\w)%[qQwWi]?(?:\([^)]*\)|\{[^}]*\}|\[[^\]]*\])|\\[^]`,
].join("|");

/** A comment that starts in one of these ways is an instruction to the program that reads it. */
const HASH = String.raw`(?<!\S)#(?![!\[{]| ?(?:frozen_string|(?:en)?coding|requires|-\*-)).*`;
const SLASHES = String.raw`(?<!:)//(?! ?swift-tools-version| ?@dart|>).*|/\*[^]*?\*/`;

const STYLES: [extensions: RegExp, comment: string][] = [
  [/\.(sh|bash|zsh|rb|rake|exs?|pl|pm|r|jl|ps1|tf|graphql|toml|pyi?)$/i, HASH],
  [/\.(c|cc|cpp|cxx|h|hh|hpp|mm?|cs|fs|kts?|swift|dart|scala|groovy|php|proto|zig)$/, SLASHES],
  [/\.(scss|less|[cm]?[jt]sx?|vue|svelte|go|rs|java)$/, SLASHES],
  [/\.css$/, String.raw`/\*[^]*?\*/`],
  [/\.(sql|lua|hs|elm)$/, String.raw`(?<!\S)--(?: .*|$)`],
];

/** Whether sp knows how this file's language writes comments. */
export const hasKnownComments = (path: string): boolean =>
  STYLES.some(([extensions]) => extensions.test(path));

/**
 * Replaces each comment by a space, and calls `onCode` with all that is neither that nor a string.
 */
function withoutComments(path: string, text: string, onCode: (code: string) => string): string {
  const comment = STYLES.find(([extensions]) => extensions.test(path))?.[1] ?? "(?!)";
  const pattern = new RegExp(`(${comment})|${RAW}|${QUOTED}`, "gm");
  let [result, code, end] = ["", "", 0];
  for (const { 0: token, 1: isComment, index } of text.matchAll(pattern)) {
    code += text.slice(end, index) + (isComment ? " " : "");
    end = index + token.length;
    if (!isComment) [result, code] = [result + onCode(code) + token, ""];
  }
  return result + onCode(code + text.slice(end));
}

/**
 * A file's text without its comments, blank lines and indentation. Two versions for which this is
 * the same behave the same. Line breaks stay, since they end statements in many languages.
 */
export function bareText(path: string, text: string): string {
  if (path.endsWith(".json")) return withoutComments(path, text, (code) => code.replace(/\s/g, ""));
  // In YAML a quote may be plain text, and so may a `#` under a key that ends in `|` or `>`.
  if (/\.ya?ml$/.test(path))
    return /[|>][-+\d]*\s*$/m.test(text) ? text : text.replace(/^[ \t]*(?:#.*)?\r?\n/gm, "");
  if (!hasKnownComments(path)) return text.replace(/(?<![ \t])[ \t]*\r?$/gm, "").trimEnd();
  const space = /\.(hs|elm|fs)$/.test(path) ? /\s*\n/g : /\s*\n[ \t]*/g;
  const tidy = (code: string) => code.replace(/(?<=\S)[ \t]+/g, " ").replace(space, "\n");
  return withoutComments(path, text, tidy).trim();
}

const IMPORT = /^(?:import|from|use)\b[^\n{(]*(?:[{(][^})]*[})].*)?/gm;

/**
 * Stays the same when a formatter runs: it ignores comments, white space, quotes, brackets,
 * separators and the order of imports. So it can miss a real change, and must not excuse one.
 */
export function layoutHash(path: string, text: string): string {
  const imported: string[] = [];
  const rest = withoutComments(path, text, (code) => code).replace(IMPORT, (statement) => {
    imported.push(...(statement.match(/\w+/g) ?? []));
    return "";
  });
  const { createHash }: typeof import("node:crypto") = require("node:crypto");
  return createHash("sha256")
    .update(`${imported.sort()}${rest.replace(/[\s"'\\(),;]/g, "")}`)
    .digest("hex")
    .slice(0, 16);
}
