import type { Block } from "../markdown/blocks.ts";
import { countLines, maskCode } from "../markdown/inline.ts";
import { quoted } from "../problems.ts";
import { type FieldName, isPlausibleValue, keyOf, misspeltKey } from "./labels.ts";

/** Either a field, whose `raw` is its value, or the text between fields. */
export interface FieldPart extends Block {
  key?: FieldName;
  /** If the line looks like the field `key` but cannot be read as one, the error to report. */
  mistake?: string;
}

interface FieldLabel {
  key: FieldName;
  start: number;
  end: number;
  /** Emphasis that opens before the label and closes after the value. */
  open?: string;
  mistake?: string;
}

// A label at the start of a line: `Key:`, `**Key:**`, `**Key**:` or `Key (remark):`, after any
// emoji or typed bullet. It may wrap onto the next line only before a known second word.
const LINE_LABEL = joinPatterns(
  "gmu",
  /^(?:[^\p{L}\p{N}\n*_`"'(|]{0,6})([*_]{0,3})/u,
  /(\p{L}+(?:(?:[ \t_‑–-]|\n(?=(?:when|command|on|first|level)\P{L}))\p{L}+){0,2})/u,
  /(?: \([^()\n]{0,40}\))?\??([*_]{0,3}) ?[:：]/,
);
const INNER_NAMES = [
  /Status|Spec|Test\s[Cc]ommand|Covers|Verify|Done\s[Ww]hen/.source,
  /Risk(?:\slevel)?|Test[\s-][Ff]irst|Depends(?:\son)?|Files/.source,
].join("|");
const INNER_LABEL = new RegExp(`(?<=[^\\n]\\s)([*_]{0,3})(${INNER_NAMES})([*_]{0,3})[:：]`, "g");
const TABLE_ROW = /^\| *[*_]*([\p{L} -]{3,20}?)[*_:]* *\|(?=[^\n]*\|$(?!\n\|? *:?-))/gmu;

// Mistakes that would otherwise be read as prose: `Risk high`, `High risk` and `(Risk: high)`.
const NO_COLON = joinPatterns(
  "gim",
  /^[*_]*(risk(?: level)?|depends(?: on)?|test[ -]first|test command(?=[*_]* ?[=–—-]))/,
  /[*_]*(?: ?[=;–—-] ?| )(?=(.*))/,
);
const RISK_IN_WORDS =
  /^[*_]*(?:(?:low|normal|medium|high)[ -]risk|risk \((?:low|normal|medium|high)\))[*_.]*$/gim;
const WRAPPED =
  /^(?:[`(]|<\w+>)(risk|depends(?: on)?|test[ -]first)(?:`|<\/\w+>)?:(?:`|<\/\w+>)?(.*)$/gim;
const FREE_TEXT: readonly FieldName[] = ["Done when", "Test-first"];

/** Splits a paragraph at each label of the given fields. Other blocks are returned whole. */
export function splitFields(block: Block, keys: readonly FieldName[]): FieldPart[] {
  if (block.kind !== "text") return [block];
  const { raw } = block;
  const labels = findLabels(raw, keys);
  const first = labels[0]?.start ?? raw.length;
  const parts: FieldPart[] = first > 0 ? [{ ...block, raw: raw.slice(0, first).trimEnd() }] : [];
  let line = block.line + countLines(raw.slice(0, first)) - 1;
  for (const [index, { key, start, end, open, mistake }] of labels.entries()) {
    const next = labels[index + 1]?.start ?? raw.length;
    let value = raw.slice(end, next).trim();
    if (raw[start] === "|") value = value.replace(/ ?\|$/m, "").replaceAll("\\|", "|").trim();
    else if (next < raw.length) value = value.replace(/(?: [|·•]|(?<!\\)\\|<br ?\/?>)$/, "").trim();
    if (open && value.endsWith(open)) value = value.slice(0, -open.length);
    parts.push({ ...block, raw: value, line, key, mistake });
    line += countLines(raw.slice(start, next)) - 1;
  }
  return parts;
}

function joinPatterns(flags: string, ...parts: RegExp[]): RegExp {
  return new RegExp(parts.map((part) => part.source).join(""), flags);
}

function labelOf(raw: string, found: RegExpExecArray, key: FieldName): FieldLabel {
  const [whole, opening = "", , closing] = found;
  const end = found.index + whole.length;
  const open = closing ? "" : [...opening].reverse().join("");
  return raw.startsWith(open, end)
    ? { key, start: found.index, end: end + open.length }
    : { key, start: found.index, end, open };
}

/** Finds the labels that start a line. `masked` is the paragraph without its code spans. */
function lineLabels(raw: string, masked: string, keys: readonly FieldName[]): FieldLabel[] {
  const restOfLine = (from: number) => raw.slice(from, from + 200).split("\n", 1)[0] ?? "";
  const labels: FieldLabel[] = [];
  for (const found of masked.matchAll(LINE_LABEL)) {
    const name = found[2] ?? "";
    const value = restOfLine(found.index + found[0].length);
    const key = keyOf(name, value, keys);
    const meant = key ?? misspeltKey(name, value, keys);
    if (!meant) continue;
    const mistake = key ? undefined : `${quoted(name)} is not a field; write "${meant}:"`;
    labels.push({ ...labelOf(raw, found, meant), mistake });
  }
  for (const found of masked.matchAll(TABLE_ROW)) {
    const end = found.index + found[0].length;
    const key = keyOf(found[1] ?? "", restOfLine(end), keys);
    if (key) labels.push({ key, start: found.index, end });
  }
  for (const found of masked.matchAll(NO_COLON)) {
    const [whole, name = "", value = ""] = found;
    const key = keyOf(name, value, keys);
    const isSentence = key === "Depends" && /\p{L}/u.test(value.replace(/tasks?|and/gi, ""));
    if (!key || isSentence || !isPlausibleValue(key, value)) continue;
    const mistake = `${quoted(name)} needs a colon; write "${key}: ..."`;
    labels.push({ key, start: found.index, end: found.index + whole.length, mistake });
  }
  for (const found of keys.includes("Risk") ? masked.matchAll(RISK_IN_WORDS) : []) {
    const mistake =
      `${quoted(found[0])} is not read as a field; ` +
      'write "Risk: low", "Risk: normal" or "Risk: high"';
    labels.push({ key: "Risk", start: found.index, end: found.index + found[0].length, mistake });
  }
  for (const { 0: whole, 1: name = "", 2: value = "", index: start } of raw.matchAll(WRAPPED)) {
    const key = keyOf(name, value, keys);
    const mistake =
      `${quoted(whole)} is not read as a field; ` + `write "${key}: ..." with nothing around it`;
    if (key && isPlausibleValue(key, value))
      labels.push({ key, start, end: start + whole.length, mistake });
  }
  return labels.sort((a, b) => a.start - b.start);
}

/**
 * Several fields can share a line, for example after a formatter joins a paragraph. Inside a
 * sentence or a command without backticks, a label counts only if it is emphasised, follows a
 * separator, or follows another such label.
 */
function findLabels(raw: string, keys: readonly FieldName[]): FieldLabel[] {
  const masked = maskCode(raw);
  const labels = lineLabels(raw, masked, keys);
  const all: FieldLabel[] = [];
  let taken = 0;
  let joined = false;
  for (const found of masked.matchAll(INNER_LABEL)) {
    for (let next = labels[taken]; next && next.start <= found.index; next = labels[++taken])
      all.push(next);
    const before = all.at(-1);
    const key = keyOf(found[2] ?? "", "", keys);
    if (!key || (before && before.end > found.index)) continue;
    const value = masked.slice(before?.end ?? 0, found.index).trim();
    const isCommand = before?.key === "Verify" || before?.key === "Test command";
    const isOpenEnded =
      !before || FREE_TEXT.includes(before.key) || (isCommand && !value.startsWith("`"));
    const isSeparated = found[1] !== "" || (!isCommand && /[|·•]$/.test(value));
    if (!isSeparated && !joined && isOpenEnded) continue;
    joined = true;
    all.push(labelOf(raw, found, key));
  }
  return [...all, ...labels.slice(taken)];
}

/** Finds a field that was left inside a sentence, although it has a plausible value. */
export function fieldInProse(
  { kind, raw }: Pick<Block, "kind" | "raw">,
  keys: readonly FieldName[],
): FieldName | undefined {
  if (kind !== "text") return undefined;
  const words = `so ${maskCode(raw).replaceAll("(", "( ")}`;
  for (const found of words.matchAll(INNER_LABEL)) {
    const key = keyOf(found[2] ?? "", "", keys);
    const end = found.index + found[0].length;
    if (key && isPlausibleValue(key, words.slice(end, end + 200).split("\n", 1)[0] ?? ""))
      return key;
  }
  return undefined;
}

/**
 * The blocks under a field that has no value on its own line: a list, a code block or a paragraph.
 * `accepts` ends a list whose later items are about something else.
 */
export function blocksUnder(
  parts: FieldPart[],
  index: number,
  accepts: (part: FieldPart) => boolean = () => true,
): FieldPart[] {
  const depth = parts[index]?.depth ?? 0;
  const under: FieldPart[] = [];
  for (let at = index + 1; at < parts.length; at++) {
    const part = parts[at];
    if (!part || part.key || part.kind === "heading" || !accepts(part)) break;
    const follows =
      under.length === 0 &&
      !part.item &&
      (part.kind === "code" || (!parts[index]?.raw && part.depth === depth));
    if (follows) return [part];
    if (part.depth <= depth) break;
    under.push(part);
  }
  return under;
}
