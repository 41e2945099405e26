// Prints the figures of one or more replays: node bench/replay/summary.mjs <results.json>...
import { readFileSync } from "node:fs";

const PROOF_RULES = ["mutants-survived", "untested-code", "weak-proof", "not-checked"];
const STATUSES = ["tested", "unasserted", "unreached", "not-checked"];
const TRUTHS = ["tested", "untested", "crashes", "unknown"];

const count = (all, matches) => all.filter(matches).length;
const isBlocked = ({ blocks }) => blocks.length > 0;
const isWarned = (row) => !isBlocked(row) && row.warnings.some((one) => PROOF_RULES.includes(one));
const isFix = ({ functions, proof }) => functions.length === 1 && proof === "proven";

export function printSummary(rows) {
  const figures = (all) => ({
    changes: all.length,
    proven: count(all, ({ proof }) => proof === "proven"),
    exempt: count(all, ({ proof }) => proof === "exempt"),
    warned: count(all, isWarned),
    blocked: count(all, isBlocked),
    "at most 6 runs": count(all, ({ runs }) => runs.length <= 6),
    "most runs": Math.max(0, ...all.map(({ runs }) => runs.length)),
    "one function": count(all, isFix),
    "of those, at most 2": count(all, (row) => isFix(row) && row.runs.length <= 2),
  });
  const variants = [...new Set(rows.map(({ variant }) => variant))];
  const ofVariant = (name) => figures(rows.filter(({ variant }) => variant === name));
  console.table(Object.fromEntries(variants.map((name) => [name, ofVariant(name)])));
  const compared = rows.flatMap(({ functions }) => functions).filter(({ truth }) => truth);
  const truthsOf = (status) =>
    TRUTHS.map((truth) => [
      truth,
      count(compared, (one) => one.status === status && one.truth === truth),
    ]);
  console.table(
    Object.fromEntries(STATUSES.map((one) => [one, Object.fromEntries(truthsOf(one))])),
  );
}

if (process.argv[1] === import.meta.filename) {
  printSummary(process.argv.slice(2).flatMap((path) => JSON.parse(readFileSync(path, "utf8"))));
}
