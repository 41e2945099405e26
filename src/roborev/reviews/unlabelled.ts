// Decides whether text with no severity that sp knows still looks like a finding. Such text blocks,
// so that a reviewer's unusual wording cannot get a problem past the gate.
import { PLACE, type ReviewLine } from "./labels.ts";

/**
 * Where a passage stands. "prose" is text around the findings, "findings" is where the next one
 * would be, and "after" is within the section of a finding that has a title.
 */
export type Position = "prose" | "findings" | "after" | "summary";

const MAX_CLAUSE = 300;
const words = (...sources: string[]) => new RegExp(`\\b(?:${sources.join("|")})\\b`, "gi");

/** The reviewer says in so many words that the change must not merge as it is. */
const DEMAND = words(
  "(?:must|needs? to|has to|have to) be (?:fixed|addressed|resolved|corrected)",
  "must[ -]fix",
  "(?:do not|don't|cannot|can't|must not|should not|shouldn't) (?:be )?(?:merged?|ship(?:ped)?)",
  "(?:not (?:safe|ready)|unsafe) to (?:merge|ship)",
  "blocks? (?:the |this )?(?:merge|merging|release)",
  "(?:is|as|one) (?:an? )?(?:merge |release )?(?:blocker|showstopper)",
  "(?:fix|address|resolve) (?:\\w+ ){0,2}before (?:merg|shipp|releas)\\w+",
  "request(?:s|ing)?[ _]changes|changes[ _](?:requested|required)|ready to merge\\W+no",
  "(?:verdict|recommendation|status|decision)\\W+(?:reject|block)(?:ed)?",
);
const GRAVE = words(
  "(?:critical|high[ -](?:severity|risk|priority|impact)|serious|severe|major|blocking) " +
    "(?:[\\w-]+ ){0,2}(?:bug|issue|vulnerabilit\\w+|flaw|problem|finding|defect|regression|hole)s?",
  "(?:risk|impact|level|severity)\\W+(?:is |as )?(?:very " +
    ")?(?:high|critical|severe)(?![-\\w]| [a-z])",
  "(?:is|as) (?:critical|high[ -](?:severity|risk|priority))(?! [a-z])",
);
const HARM = words(
  "injection|xss|csrf|ssrf|rce|traversal|vulnerab\\w+|exploit\\w*|attackers?|bypass\\w*",
  "(?:arbitrary|remote) code|code execution|data loss|loses? data|corrupt\\w*|deadlock\\w*",
  "security (?:hole|issue|bug|flaw|risk|problem)s?|unauthenticated|unauthori[sz]ed",
  "(?:hard-?coded|leak\\w*|expos\\w+) (?:\\w+ ){0,3}(?:secret|password|token|key|credential)s?",
);
const DEFECT = words(
  "bugs?|crash\\w*|panics?|races?|leaks?|overflows?|broken|breaks|wrong|incorrect\\w*|unsafe",
  "fails to|never|missing|unchecked|unvalidated|unsaniti[sz]ed|untrusted|user input|regression",
);
const CONSEQUENCE = words("will|would|can|could|may|might|should|must|allows?|lets|causes?");
const DENIED = /\b(?:no|not|none|neither|nothing|without|zero|0|non|free of)\b|n't/i;
const SOLVED = words(
  "fix(?:es|ed|ing)|address(?:es|ed)|resolve[sd]|patche[sd]|closes|prevents?|avoids?|removes",
  "guards?|protects?|hardens?|mitigates|checked for|looked for|previous(?:ly)?|earlier",
);
const SOLVED_AFTER = /^.{0,80}?\b(?:is|are|was|were|been) (?:now )?(?:fixed|resolved|addressed)\b/i;
const DESCRIBES_CHANGE = new RegExp(
  "^(?:summary\\b|(?:this|the) (?:commit|change|patch|diff|pr|range|series|branch)|" +
    "(?:\\S+ ){0,3}?(?:add|updat|introduc|refactor|renam|mov|remov|replac|implement|extract|" +
    "fix|bump|switch|chang|wir|cover|document|now)(?:e?[sd])?\\b)",
  "i",
);
const REASSURES = new RegExp(
  String.raw`^\W*(?:no|none|nothing|otherwise|overall|lgtm|approved?|verdict|thanks)\b|` +
    String.raw`\b(?:looks?|is|are|seems?) (?:\w+ )?` +
    String.raw`(?:good|fine|correct|sound|solid|clean|safe)\b|` +
    String.raw`\b(?:no (?:[\w-]+ ){0,2}(?:issues|findings|problems|concerns)|tests pass)\b|` +
    String.raw`\bno (?:further|other|more) |^the rest |^(?:nice|good|great) (?:work|job)`,
  "i",
);
/** A remark about the review itself. */
const ASIDE = new RegExp(
  `^(?:(?:notes?|scope|context|tests?|testing|(?:files )?reviewed|commit|date): |` +
    `I (?:did not|didn't|could not|couldn't|reviewed|read|looked|checked|ran) |reviewed |` +
    "(?:all of |both of )?these |both |let me )",
  "i",
);
const CONTRAST = /\b(?:but|however|except|although|unfortunately)\b/i;

export interface Surroundings {
  position: Position;
  /** Whether roborev failed the review. In one that it passed, only plain words count. */
  hasFailed: boolean;
  /** The location of the finding that the passage comes right after. */
  lastLocation?: string;
}

export function looksLikeFinding(lines: ReviewLine[], around: Surroundings): boolean {
  const { position, hasFailed, lastLocation = "" } = around;
  const text = lines.map((line) => line.text).join(" ");
  if (isAlarming(lines, hasFailed)) return true;
  if (!hasFailed) return false;
  const place = PLACE.exec(text)?.[0];
  const isHarmful = states(text, HARM);
  const hasContrast = CONTRAST.test(text);
  if (position === "summary") return isHarmful && (hasContrast || !DESCRIBES_CHANGE.test(text));
  const hasField = lines.some(({ field }) => field?.key === "problem" || field?.key === "location");
  if (hasField && !REASSURES.test(lines[0]?.field?.value ?? "")) return true;
  if (lines.every((line) => line.headingLevel > 0)) return isHarmful || place !== undefined;
  const isDefect = states(text, DEFECT);
  if (REASSURES.test(text) && !hasContrast) return isHarmful;
  if (ASIDE.test(text)) return isHarmful || (isDefect && (hasContrast || place !== undefined));
  const isTagged = lines[0]?.isTagged === true;
  if (position === "after") {
    const isElsewhere = place !== undefined && !lastLocation.includes(place);
    return isHarmful || (isDefect && isTagged) || (isElsewhere && (isDefect || /:\d/.test(place)));
  }
  if (text.endsWith(":") && !place) return isHarmful;
  if (DESCRIBES_CHANGE.test(text) && (position === "prose" || (!isDefect && !place)))
    return isHarmful || (hasContrast && isDefect);
  if (position === "findings") return isHarmful || isDefect || !!place || !REASSURES.test(text);
  return isHarmful || isDefect || isTagged || states(text, CONSEQUENCE) || /:\d/.test(place ?? "");
}

/** Whether the reviewer calls something grave, in words or with a red sign. */
export function isAlarming(lines: ReviewLine[], hasFailed: boolean): boolean {
  const text = lines.map((line) => line.text).join(" ");
  if (lines[0]?.hasAlarm && !REASSURES.test(text.replace(/^[\w ]{1,30}: /, ""))) return true;
  // A clean review may well describe a change that handles "critical issues".
  const sentences = sentencesOf(text).filter(
    (one) => hasFailed || !DESCRIBES_CHANGE.test(one) || CONTRAST.test(one),
  );
  return sentences.some((one) => states(one, DEMAND) || states(one, GRAVE));
}

/** Whether the text uses one of these words, other than to deny it or say that it was solved. */
function states(text: string, vocabulary: RegExp): boolean {
  return sentencesOf(text.replace(/`[^`]*`/g, "code")).some((sentence) =>
    [...sentence.matchAll(vocabulary)].some(({ 0: found, index }) => {
      const clause =
        sentence
          .slice(Math.max(0, index - MAX_CLAUSE), index)
          .split(CONTRAST)
          .at(-1) ?? "";
      const lastWords = clause.split(/[,:] /).at(-1)?.split(" ").slice(-7).join(" ") ?? "";
      const isSolved =
        clause.search(SOLVED) >= 0 || SOLVED_AFTER.test(sentence.slice(index + found.length));
      return !DENIED.test(lastWords) && !/^\W*no\b/i.test(clause) && !isSolved;
    }),
  );
}

function sentencesOf(text: string): string[] {
  return text.split(/(?<=[.!;]) /);
}
