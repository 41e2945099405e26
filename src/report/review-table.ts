import type { Verdict } from "../gate/judge.ts";
import { CI_JOB } from "../roborev/ci/combine.ts";
import type { ListedFinding } from "../roborev/findings/policy.ts";
import { plural } from "../text.ts";
import { blocks, clip, code, folded, leftOut, prose, section, table } from "./markdown.ts";
import { shortCommit } from "./wording.ts";

const MAX_REPEATS = 3;

/** A finding, and the later ones that are the same or share its waiver. */
type Row = [first: ListedFinding, ...repeats: ListedFinding[]];

/** roborev's findings with what became of each. Those that do not block are folded away. */
export function renderReviewTable({ roborev }: Verdict, most: number, compact: boolean): string {
  const rank = ([{ blocking, state }]: Row) =>
    blocking ? ["open", "closed", "waived", "fixed"].indexOf(state) : 4;
  const rows = rowsOf(roborev?.findings ?? []).sort((a, b) => rank(a) - rank(b));
  const shown = rows.slice(0, most);
  const tableOf = (isBlocking: boolean) =>
    table(
      ["Severity", "Place", "Finding", "State", "Fix or reason"],
      shown.filter(([first]) => first.blocking === isBlocking).map((row) => cellsOf(row, compact)),
    );
  const notes = shown.filter(([first]) => !first.blocking).length;
  return blocks(
    section("#### roborev's findings", tableOf(true)),
    folded(`${plural(notes, "roborev finding")} below the blocking severities`, tableOf(false)),
    ...leftOut(rows.length - shown.length),
  );
}

function rowsOf(findings: ListedFinding[]): Row[] {
  const byId = new Map(findings.map((finding) => [finding.id, finding]));
  const rows = new Map<string, Row>();
  for (const finding of findings.filter(({ state }) => state !== "moved")) {
    const leader = byId.get(finding.waivedWith ?? "") ?? finding;
    const key = `${leader.repeats ?? leader.id} ${finding.state} ${leader.severity}`;
    const row = rows.get(key);
    if (!row) rows.set(key, [finding]);
    else if (finding === leader && row[0].waivedWith) row.unshift(finding);
    else row.push(finding);
  }
  return [...rows.values()];
}

function cellsOf([first, ...repeats]: Row, compact: boolean): string[] {
  const { severity, location, problem, state, blocking, commit, reason } = first;
  const length = compact ? 120 : 500;
  // A later finding on the same lines may be about something else, so its words are shown too.
  const others = [...new Map(repeats.map((one) => [one.problem, one])).values()].filter(
    (one) => one.problem !== problem,
  );
  const again = others.slice(0, MAX_REPEATS).map(({ job, problem: words }) => {
    const source = job === CI_JOB ? "in CI" : `job ${job}`;
    return `<br><sub>Also raised (${source}): ${prose(clip(words, length))}</sub>`;
  });
  if (others.length > MAX_REPEATS) again.push(`<br><sub>${others.length - MAX_REPEATS} more</sub>`);
  const icon = { open: "❌", closed: "❌", waived: "⚠️", fixed: reason ? "⚠️" : "✅", moved: "" };
  const label = state === "fixed" && reason ? "fixed elsewhere" : state;
  const answer = [
    state === "fixed" && commit && code(shortCommit(commit)),
    reason && prose(clip(reason, compact ? 200 : 800)),
  ];
  return [
    severity,
    location ? code(clip(location, 100)) : "",
    prose(clip(problem, length)) + again.join(""),
    blocking ? `${icon[state]} ${label}` : label,
    answer.filter(Boolean).join(": "),
  ];
}
