import type { Block } from "../markdown/blocks.ts";
import { CODE_SPAN, plainText, withoutRemarks } from "../markdown/inline.ts";
import { quoted } from "../problems.ts";
import { type Parsed, PLACEHOLDER } from "./values.ts";

const LEADING_SPAN = new RegExp(
  `^(?:[Rr]un:? )?([*_]*)${CODE_SPAN.source.replace("\\1", "\\2")}\\1`,
);
const SENTENCE = /^[*_]*(?:\p{Lu}[\p{Ll}']*[\s,:*]|\p{Lo})/u;
const ENDS_WITH_OPERATOR = /(?:&&|\||\s--)$/;
const CONTINUES_COMMAND = /^(?:--?\w|-- |&&|\||\d?>|["']|\w[\w-]*[/.]\w)/;

const PROSE_OPENERS = "the|that|all|an?|it|every|tests|check that|make sure|ensure|confirm";
const PROSE = new RegExp(String.raw`^(?:${PROSE_OPENERS}) \p{L}|^[a-z]+ [a-z ]*[a-z]\.$`, "iu");

/** Words that introduce a command, such as "run this:". */
export const LEAD_IN = /^(?:\([^()]*\)|[\p{L} ]+:)$/u;
export const NO_COMMAND = /^(?:none|n\/a|manual(?:ly)?|[–—-])(?:$|\s+[(–—-])/i;

/** Reads a command exactly as typed, from after its label or from the block under it. */
export function readCommand(label: string, raw: string, under: Block[]): Parsed<string> {
  const [first, second] = under;
  if (second || (first && raw && !LEAD_IN.test(raw)))
    return { error: `${label} has several commands; join them with && into one` };
  const read =
    first?.kind === "code"
      ? { value: first.raw.trim(), rest: "" }
      : readInline(label, first ? first.raw : raw);
  if ("error" in read) return read;
  if (read.value && !PLACEHOLDER.test(read.value))
    return { ...read, value: read.value.replace(/^\$ (?=.*$)/, "") };
  return {
    error: `${label} has no command yet; write the one that runs the tests, such as \`npm test\``,
  };
}

function readInline(label: string, raw: string): Parsed<string> {
  const span = LEADING_SPAN.exec(raw);
  if (!span) {
    if (raw.startsWith("`"))
      return { error: `the backticks of ${label} do not pair up; close them` };
    return readBare(label, raw);
  }
  const code = span[3] ?? "";
  const after = raw.slice(span[0].length);
  // The command may contain backticks of its own, as in `kill `cat pid``.
  if (/^\w/.test(after) && /^`.*`$/.test(raw)) return { value: raw.slice(1, -1), rest: "" };
  const rest = withoutRemarks(after).trim();
  const hasSecond = /^(?:[\s,;&|+]|and|then|or|also|run|plus|followed by)*`/.test(rest);
  if (hasSecond || CONTINUES_COMMAND.test(rest)) {
    return {
      error:
        `${label} continues after its backticks with ${quoted(rest)}; ` +
        "put the whole command in one pair",
    };
  }
  return {
    value: code.replaceAll("\n", " ").trim(),
    rest: plainText(rest).replace(/^[\s.,;:–—-]+/, ""),
  };
}

function readBare(label: string, raw: string): Parsed<string> {
  const [first = "", ...more] = raw.split("\n");
  let command = first.trimEnd().replace(/^\*\*(\w.*)\*\*$/, "$1");
  let rest = "";
  for (const [index, line] of more.entries()) {
    if (command.endsWith("\\")) command += `\n${line}`;
    else if (ENDS_WITH_OPERATOR.test(command) || CONTINUES_COMMAND.test(line))
      command += ` ${line}`;
    else if (SENTENCE.test(line) || line === "") {
      rest = plainText(more.slice(index).join("\n"));
      break;
    } else {
      return {
        error:
          `${quoted(line)} may or may not be part of ${label}; ` +
          "put the whole command in backticks",
      };
    }
  }
  if (PROSE.test(command)) {
    return {
      error: `${label} is a sentence, ${quoted(command)}; write only the command, in backticks`,
    };
  }
  // Parentheses after a word are not valid shell, so they are a remark.
  return { value: command.replace(/(?<=[\w"'/.]) \([\p{L}\p{N} ,-]+\)$/u, ""), rest };
}
