import { countLines, maskCode } from "./inline.ts";
import { hasShape, type Key, keyOf, misspeltKey } from "./labels.ts";
import type { Block } from "./markdown.ts";
import { quoted } from "./problems.ts";

/** A field, whose `raw` is its value, or the text around fields. */
export interface Part extends Block {
  key?: Key;
  /** Set where a line looks like the field `key` and cannot be read as one: what is wrong, and the remedy. */
  fault?: string;
}

interface Label {
  key: Key;
  start: number;
  end: number;
  /** Emphasis that opens before the label and closes after the value. */
  open?: string;
  fault?: string;
}

// Such as `Key:`, `**Key:**`, `**Key**:` and `Key (remark):`, after any emoji or typed bullet.
// A label may be wrapped, but the last word of one line is no part of a label on the next.
const LINE_LABEL =
  /^(?:[^\p{L}\p{N}\n*_`"'(|]{0,6})([*_]{0,3})(\p{L}+(?:(?:[ \t_‑–-]|\n(?=(?:when|command|on|first|level)\P{L}))\p{L}+){0,2})(?: \([^()\n]{0,40}\))?\??([*_]{0,3}) ?[:：]/gmu;
const INNER_LABEL =
  /(?<=[^\n]\s)([*_]{0,3})(Status|Spec|Test\s[Cc]ommand|Covers|Verify|Done\s[Ww]hen|Risk(?:\slevel)?|Test[\s-][Ff]irst|Depends(?:\son)?|Files)([*_]{0,3})[:：]/g;
const TABLE_ROW = /^\| *[*_]*([\p{L} -]{3,20}?)[*_:]* *\|(?=[^\n]*\|$(?!\n\|? *:?-))/gmu;
const NO_COLON =
  /^[*_]*(risk(?: level)?|depends(?: on)?|test[ -]first|test command(?=[*_]* ?[=–—-]))[*_]*(?: ?[=;–—-] ?| )(?=(.*))/gim;
const RISK_IN_WORDS =
  /^[*_]*(?:(?:low|normal|medium|high)[ -]risk|risk \((?:low|normal|medium|high)\))[*_.]*$/gim;
const WRAPPED =
  /^(?:[`(]|<\w+>)(risk|depends(?: on)?|test[ -]first)(?:`|<\/\w+>)?:(?:`|<\/\w+>)?(.*)$/gim;
const FREE_TEXT: readonly Key[] = ["Done when", "Test-first"];

/** Cuts a paragraph at each label of the given fields. Other blocks come back whole. */
export function splitFields(block: Block, keys: readonly Key[]): Part[] {
  if (block.kind !== "text") return [block];
  const { raw } = block;
  const labels = findLabels(raw, keys);
  const first = labels[0]?.start ?? raw.length;
  const parts: Part[] = first > 0 ? [{ ...block, raw: raw.slice(0, first).trimEnd() }] : [];
  let line = block.line + countLines(raw.slice(0, first)) - 1;
  for (const [index, { key, start, end, open, fault }] of labels.entries()) {
    const next = labels[index + 1]?.start ?? raw.length;
    let value = raw.slice(end, next).trim();
    if (raw[start] === "|") value = value.replace(/ ?\|$/m, "").replaceAll("\\|", "|").trim();
    else if (next < raw.length) value = value.replace(/(?: [|·•]|(?<!\\)\\|<br ?\/?>)$/, "").trim();
    if (open && value.endsWith(open)) value = value.slice(0, -open.length);
    parts.push({ ...block, raw: value, line, key, fault });
    line += countLines(raw.slice(start, next)) - 1;
  }
  return parts;
}

function labelOf(raw: string, found: RegExpExecArray, key: Key): Label {
  const [whole, opening = "", , closing] = found;
  const end = found.index + whole.length;
  const open = closing ? "" : [...opening].reverse().join("");
  return raw.startsWith(open, end)
    ? { key, start: found.index, end: end + open.length }
    : { key, start: found.index, end, open };
}

/** Labels that start a line, well formed or not. `masked` is the paragraph without its code spans. */
function lineLabels(raw: string, masked: string, keys: readonly Key[]): Label[] {
  const restOfLine = (from: number) => raw.slice(from, from + 200).split("\n", 1)[0] ?? "";
  const labels: Label[] = [];
  for (const found of masked.matchAll(LINE_LABEL)) {
    const name = found[2] ?? "";
    const value = restOfLine(found.index + found[0].length);
    const key = keyOf(name, value, keys);
    const meant = key ?? misspeltKey(name, value, keys);
    if (!meant) continue;
    const fault = key ? undefined : `${quoted(name)} is not a field; write "${meant}:"`;
    labels.push({ ...labelOf(raw, found, meant), fault });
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
    if (!key || isSentence || !hasShape(key, value)) continue;
    const fault = `${quoted(name)} needs a colon; write "${key}: ..."`;
    labels.push({ key, start: found.index, end: found.index + whole.length, fault });
  }
  for (const found of keys.includes("Risk") ? masked.matchAll(RISK_IN_WORDS) : []) {
    const fault = `${quoted(found[0])} is not read as a field; write "Risk: low", "Risk: normal" or "Risk: high"`;
    labels.push({ key: "Risk", start: found.index, end: found.index + found[0].length, fault });
  }
  for (const { 0: whole, 1: name = "", 2: value = "", index: start } of raw.matchAll(WRAPPED)) {
    const key = keyOf(name, value, keys);
    const fault = `${quoted(whole)} is not read as a field; write "${key}: ..." with nothing around it`;
    if (key && hasShape(key, value)) labels.push({ key, start, end: start + whole.length, fault });
  }
  return labels.sort((a, b) => a.start - b.start);
}

/**
 * Fields share a line when people type them so, or when a formatter joins the lines of a paragraph. Within a
 * sentence or a bare command, a label is only words, unless it is bold or the paragraph was plainly joined.
 */
function findLabels(raw: string, keys: readonly Key[]): Label[] {
  const masked = maskCode(raw);
  const labels = lineLabels(raw, masked, keys);
  const all: Label[] = [];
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
    const isSetApart = found[1] !== "" || (!isCommand && /[|·•]$/.test(value));
    if (!isSetApart && !joined && isOpenEnded) continue;
    joined = true;
    all.push(labelOf(raw, found, key));
  }
  return [...all, ...labels.slice(taken)];
}

/** A field that `splitFields` left as words of a sentence, though it has a value of the right shape. */
export function buriedKey(
  { kind, raw }: Pick<Block, "kind" | "raw">,
  keys: readonly Key[],
): Key | undefined {
  if (kind !== "text") return undefined;
  const words = `so ${maskCode(raw).replaceAll("(", "( ")}`;
  for (const found of words.matchAll(INNER_LABEL)) {
    const key = keyOf(found[2] ?? "", "", keys);
    const end = found.index + found[0].length;
    if (key && hasShape(key, words.slice(end, end + 200).split("\n", 1)[0] ?? "")) return key;
  }
  return undefined;
}

/**
 * The blocks under a field that has no value on its own line: a list, a code block or a paragraph.
 * `accepts` ends a list whose later items are about something else.
 */
export function blocksUnder(
  parts: Part[],
  index: number,
  accepts: (part: Part) => boolean = () => true,
): Part[] {
  const depth = parts[index]?.depth ?? 0;
  const under: Part[] = [];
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
