// Recognizes a finding that an earlier review already raised, so that it needs only one answer.
import type { RoborevFinding } from "../../model/roborev.ts";
import { SEVERITIES } from "../reviews/labels.ts";
import { isSamePlace } from "./anchor.ts";
import { firstId, isBlocking, isUnresolved, parseLocation, type ReviewPolicy } from "./policy.ts";

/** The findings of one run of a review. Two of them are never the same finding. */
export interface Round {
  findings: RoborevFinding[];
  /**
   * Whether an earlier finding's lines had been changed when this review ran. A round that is
   * already recorded has none, and keeps the links that it has.
   */
  isRewritten?: (earlier: RoborevFinding) => boolean;
}

/** Findings with no lines to compare are the same if they have this share of words in common. */
const MIN_SIMILARITY = 0.6;
const MAX_LINE_DRIFT = 3;

/** Sets `repeats` on each new finding that an earlier round has. Rounds are oldest first. */
export function linkRepeats(rounds: Round[], policy: ReviewPolicy): void {
  const latestByFile = new Map<string, Map<string, RoborevFinding>>();
  const inFileOf = (finding: RoborevFinding) => {
    const path = finding.anchor?.path ?? parseLocation(finding.location).path ?? "";
    if (!latestByFile.has(path)) latestByFile.set(path, new Map());
    return latestByFile.get(path) as Map<string, RoborevFinding>;
  };
  for (const { findings, isRewritten } of rounds) {
    const pairs = (isRewritten ? findings : []).flatMap((later) =>
      [...inFileOf(later).values()]
        .filter((earlier) => isBlocking(earlier, policy) === isBlocking(later, policy))
        .map((earlier) => ({ earlier, later, score: likeness(earlier, later, isRewritten) })),
    );
    const taken = new Set<string>();
    for (const { earlier, later, score } of pairs.sort((a, b) => b.score - a.score)) {
      if (score === 0 || later.repeats || taken.has(firstId(earlier))) continue;
      later.repeats = firstId(earlier);
      taken.add(later.repeats);
    }
    for (const finding of findings) inFileOf(finding).set(firstId(finding), finding);
  }
}

/** Zero if they are different findings. Otherwise higher for a better match. */
function likeness(
  earlier: RoborevFinding,
  later: RoborevFinding,
  isRewritten: Round["isRewritten"],
) {
  const words = similarity(earlier, later);
  const score = 1 + words + Number(earlier.severity === later.severity);
  if (isSameFinding(earlier, later)) return 3 + score;
  if (!earlier.anchor?.lines || !later.anchor?.lines) return words >= MIN_SIMILARITY ? score : 0;
  // An attempted fix changes the faulty lines, and the next review points at what replaced them.
  const [from = 0, to = 0] = [earlier, later].map(({ location }) => parseLocation(location).line);
  const isAlike = Math.abs(from - to) <= MAX_LINE_DRIFT || words >= MIN_SIMILARITY;
  return isAlike && isRewritten?.(earlier) ? score : 0;
}

function isSameFinding(earlier: RoborevFinding, later: RoborevFinding): boolean {
  if (earlier.anchor?.path && later.anchor?.path) return isSamePlace(earlier.anchor, later.anchor);
  return isSimilar(earlier, later);
}

/** Whether two findings name the same file, or none, and have mostly the same words. */
export function isSimilar(earlier: RoborevFinding, later: RoborevFinding): boolean {
  const [a, b] = [earlier, later].map(({ location }) => parseLocation(location).path);
  return a === b && similarity(earlier, later) >= MIN_SIMILARITY;
}

function similarity(a: RoborevFinding, b: RoborevFinding): number {
  const wordsOf = ({ problem }: RoborevFinding) => new Set(problem.toLowerCase().match(/\p{L}+/gu));
  const [wordsA, wordsB] = [wordsOf(a), wordsOf(b)];
  const shared = [...wordsA].filter((word) => wordsB.has(word)).length;
  return shared / Math.max(1, wordsA.size + wordsB.size - shared);
}

/**
 * Extends each waiver to the findings that it holds for: the earlier ones that it repeats, and
 * later ones on the same, unchanged lines. It never holds for a more severe finding.
 */
export function applyWaivers(rounds: Round[], policy: ReviewPolicy): void {
  const all = rounds.flatMap(({ findings }) => findings);
  const roundOf = new Map(rounds.flatMap((one, at) => one.findings.map(({ id }) => [id, at])));
  const position = (id: string) => roundOf.get(id) ?? -1;
  // What a waiver covers is worked out anew each time, since it can be taken back.
  for (const finding of all.filter(({ waivedWith }) => waivedWith))
    Object.assign(finding, { state: "open", reason: undefined, waivedWith: undefined });
  const waivers = all.filter(({ state }) => state === "waived");
  const holdsFor = (waiver: RoborevFinding, finding: RoborevFinding) => {
    if (!isAtLeastAsSevere(waiver, finding)) return false;
    const isRepeat = firstId(waiver) === firstId(finding);
    if (isRepeat && position(finding.id) < position(waiver.id)) return true;
    // A repeat of another finding that was known at the time needs that one's answer.
    const isNew = position(firstId(finding)) > position(waiver.id);
    return (isRepeat || isNew) && isSameFinding(waiver, finding);
  };
  for (const finding of all.filter((one) => isUnresolved(one, policy))) {
    const waiver = waivers.findLast((one) => holdsFor(one, finding));
    if (waiver)
      Object.assign(finding, { state: "waived", reason: waiver.reason, waivedWith: waiver.id });
  }
}

export function isAtLeastAsSevere(
  { severity: a }: RoborevFinding,
  { severity: b }: RoborevFinding,
) {
  // A finding that could not be read may be of any severity.
  const rank = (severity: typeof a, ifUnknown: "critical" | "high") =>
    SEVERITIES.indexOf(severity === "unknown" ? ifUnknown : severity);
  return a === b || rank(a, "high") <= rank(b, "critical");
}
