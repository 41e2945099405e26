import type { Risk } from "../../model/plan.ts";
import { plainText, withoutRemarks } from "../markdown/inline.ts";
import { quoted } from "../problems.ts";

/** A field's value and the prose after it, or what is wrong with it. */
export type Parsed<T> = { value: T; rest: string } | { error: string };

export const REQUIREMENT_ID = String.raw`R-?\d+(?:\.\d+)*[a-z]?\b`;
export const PLACEHOLDER = /^(?:todo|tbd|tbc|fixme)(?:$|\s*[:(–—-])|^(?:\.\.\.|…|\?+|<[^<>]*>)$/i;

const NONE = /^(?:(?:none|nothing|n\/a)\b|[–—-]$)/i;
const SEPARATORS = /(?:[\s,;&+/、，[\]]|and\b)*/.source;
const RANGE_SIGN = / ?(?:[–—~-]|\.{2,3}|…|to|through) ?/.source;
const LONGEST_RANGE = 5000;
const RISKS = new Map<string, Risk>([
  ["low", "low"],
  ["normal", "normal"],
  ["medium", "normal"],
  ["high", "high"],
]);

function words(raw: string): string {
  return withoutRemarks(plainText(raw).replaceAll("`", "")).replace(/ +/g, " ").trim();
}

function withoutSeparator(text: string): string {
  return text.replace(/^[\s,;:.!：，。–—-]+/, "");
}

/** Normalises an id: `r02` and `R-2` both become `R2`. */
export function normalizeId(id: string): string {
  return (
    id.charAt(0).toUpperCase() +
    id
      .slice(1)
      .toLowerCase()
      .replace(/^-?0*(?=\d)/, "")
  );
}

/** Reads one of `choices`, with an optional remark. "low or high" is not a choice. */
function readChoice(raw: string, choices: string[]): { word: string; rest: string } | undefined {
  const [, first = "", rest = ""] = /^[^\p{L}\p{N}<~]*(\p{L}+)(.*)$/u.exec(words(raw)) ?? [];
  const word = first.toLowerCase();
  const second = /^\W*(?:(?:or|to)\s+)?(\w+)/.exec(rest)?.[1]?.toLowerCase() ?? "";
  const isUnsure =
    /^(?:-(?!risk)\w| ?[?/|])/.test(rest) ||
    (choices.includes(second) && !/^(?: [–—-]|[.:]) /.test(rest));
  return choices.includes(word) && !isUnsure
    ? { word, rest: withoutSeparator(rest.replace(/^[ -]risk\b/i, "")) }
    : undefined;
}

export function readStatus(raw: string): Parsed<"draft" | "approved"> {
  const choice = readChoice(raw, ["draft", "approved"]);
  if (!choice)
    return { error: `Status is ${quoted(raw)}; write "Status: draft" or "Status: approved"` };
  return { value: choice.word === "approved" ? "approved" : "draft", rest: choice.rest };
}

export function readRisk(raw: string): Parsed<Risk> {
  const choice = readChoice(raw, [...RISKS.keys()]);
  const value = RISKS.get(choice?.word ?? "");
  if (!choice || !value) return { error: `Risk is ${quoted(raw)}; write low, normal or high` };
  return { value, rest: choice.rest };
}

/** The value is the reason why test-first is off, or null when it is on. */
export function readTestFirst(raw: string): Parsed<string | null> {
  const [, word, rest = ""] =
    /^`?(yes|true|no|false)(?![\w/]|-\w)`?(.*)$/i.exec(plainText(raw)) ?? [];
  if (!word) return { error: `Test-first is ${quoted(raw)}; write "yes", or "no - <why>"` };
  const reason = withoutSeparator(rest).replace(/^\(([^()]*)\)\.?$/, "$1");
  if (/^[yt]/i.test(word)) return { value: null, rest: reason };
  if (/[\p{L}\p{N}]/u.test(reason) && !PLACEHOLDER.test(reason)) return { value: reason, rest: "" };
  return { error: 'Test-first is off without a reason; write "Test-first: no - <why>"' };
}

/** Reads a list such as "R1, R2 and R4-R6" as [first, last] pairs. Only a remark may follow. */
function readRanges(
  raw: string,
  id: string,
): { ranges: [string, string][]; rest: string } | { unexpected: string } {
  const text = words(raw);
  const moreIds = new RegExp(`(?:^|[,;] ?)${id}(?:$|[,;:.]| [–—-])`, "i");
  if (NONE.test(text) && !new RegExp(String.raw`^\w+[, ]+${id}$`, "i").test(text))
    return { ranges: [], rest: "" };
  const entry = new RegExp(`${SEPARATORS}(${id})(?:${RANGE_SIGN}(${id}|\\d+\\b))?\\]?`, "iy");
  const ranges: [string, string][] = [];
  let end = 0;
  for (let found = entry.exec(text); found?.[1]; found = entry.exec(text)) {
    ranges.push([found[1], found[2] ?? found[1]]);
    end = entry.lastIndex;
  }
  const rest = text.slice(end);
  const isRemark = /^[\s,;.。]*$|^ ?[.:–—-] /.test(rest) || /^ \p{Lu}\p{Ll}* \S/u.test(rest);
  const remark = withoutSeparator(rest);
  // In "1 - dates, 2 - renewals", the remark would hide an entry.
  return ranges.length > 0 && isRemark && !moreIds.test(remark)
    ? { ranges, rest: remark }
    : { unexpected: remark };
}

function numbersBetween(first: number, last: number): number[] {
  return last - first > LONGEST_RANGE
    ? []
    : Array.from({ length: last - first + 1 }, (_, step) => first + step);
}

/** `known` has the spec's ids, so that a range includes ids such as R2.1 and skips gaps. */
export function readCovers(raw: string, known: Set<string>): Parsed<string[]> {
  const list = readRanges(raw, REQUIREMENT_ID);
  if ("unexpected" in list) {
    const what = list.unexpected
      ? `${quoted(list.unexpected)} is not a requirement id`
      : "no requirement is named";
    return { error: `${what}; write ids such as "R1, R2"` };
  }
  const ids = new Set<string>();
  for (const [from, to] of list.ranges) {
    const first = normalizeId(from);
    const range =
      from === to ? [first] : idsBetween(first, normalizeId(/^\d/.test(to) ? `R${to}` : to), known);
    if (range.length === 0)
      return { error: `${from}-${to} is not a range of requirements; list each id` };
    for (const id of range) ids.add(id);
  }
  return { value: [...ids], rest: list.rest };
}

function idsBetween(first: string, last: string, known: Set<string>): string[] {
  if (known.has(first) && known.has(last)) {
    const ids = [...known];
    const listed = ids.slice(ids.indexOf(first), ids.indexOf(last) + 1);
    const number = (id: string) => Number.parseInt(id.slice(1), 10);
    const isBetween = (id: string) => number(id) > number(first) && number(id) < number(last);
    const inRange = listed.filter(
      (id) => number(id) >= number(first) && number(id) <= number(last),
    );
    return number(first) > number(last)
      ? []
      : [...new Set([first, ...inRange, ...ids.filter(isBetween), last])];
  }
  const [, stem, from] = /^(.*?)(\d+)$/.exec(first) ?? [];
  const [, lastStem, to] = /^(.*?)(\d+)$/.exec(last) ?? [];
  return stem && stem === lastStem
    ? numbersBetween(Number(from), Number(to)).map((number) => stem + number)
    : [];
}

export function readDepends(raw: string, task: number): Parsed<number[]> {
  const fix =
    task > 1 ? `write numbers of tasks before ${task}, or "none"` : 'write "Depends: none"';
  const list = readRanges(raw, String.raw`(?:tasks? ?#?|[t#])?\d+(?!\.?\w)`);
  if ("unexpected" in list) {
    if (!list.unexpected) return { error: `Depends is blank; ${fix}` };
    return { error: `Depends has ${quoted(list.unexpected)}, which is not a task; ${fix}` };
  }
  const ids = new Set<number>();
  for (const range of list.ranges) {
    const [first = 0, last = 0] = range.map((end) => Number(end.replace(/\D/g, "")));
    if (first < 1 || first > last || last >= task) {
      const typed = quoted([...new Set(range)].join("-"));
      return { error: `Depends has ${typed}, which is not an earlier task; ${fix}` };
    }
    for (const id of numbersBetween(first, last)) ids.add(id);
  }
  return { value: [...ids].sort((a, b) => a - b), rest: list.rest };
}

/** The path that a Spec field names, or null for "none". */
export function readSpecPath(raw: string): Parsed<string | null> {
  if (/^[*_`]*(?:none|n\/a)(?![\w/]|[.-]\w)/i.test(raw)) return { value: null, rest: "" };
  const link = /\]\(\s*(?:<([^<>]+)>|((?:[^()"]|\([^()]*\))+))/.exec(raw);
  const target = (link?.[1] ?? link?.[2])
    ?.replace(/#.*/s, "")
    .replace(/(?:%[\da-f]{2})+/gi, decodeBytes);
  const bare = withoutRemarks(raw).replace(/^[*_"<[]{1,3}(.*?)[*_">\]]{1,3}$/m, "$1");
  const path =
    target ??
    /^[*_]*`([^`]+)`/.exec(raw)?.[1] ??
    /^.*?\.(?:md|markdown)\b|^.*/i.exec(bare)?.[0] ??
    "";
  if (!path.trim())
    return { error: 'Spec is blank; write the path of the spec, or "none - <why>"' };
  return { value: path.trim().replaceAll("\\_", "_").replaceAll("\\", "/"), rest: "" };
}

function decodeBytes(escaped: string): string {
  return Buffer.from(escaped.replaceAll("%", ""), "hex").toString();
}
