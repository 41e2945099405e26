// Replays a repository's real commits as pull requests with no ledger, and counts the gate's
// verdicts: as they were written, and without their new assertions. docs/proof.md has the method.
import { existsSync, mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { Scenario, scratchFolder } from "../examples/scenario.mjs";
import { addedLines, describeCommit } from "./replay/commits.mjs";
import { removeAssertions } from "./replay/remove-assertions.mjs";
import { printSummary } from "./replay/summary.mjs";
import { truthOf } from "./replay/truth.mjs";

const USAGE = `usage: node bench/replay.mjs <repository> --suite "<command>" [options]

  --suite    the command that runs all tests
  --commits  how many commits to replay (default: 30)
  --commit   a commit to replay, in place of the newest ones; may be repeated
  --release  a range such as v1.0..v1.1, to replay as one change; may be repeated
  --only     "real" or "hollow": replay commits only as written, or only without assertions
  --setup    a command that runs once in the clone, to install what the tests need
  --keep     the folder to work in; a later run there reuses the slow answers`;
/** The gate made these runs before it checked functions, so they are not counted. */
const USUAL_RUN = /, on the (?:new|old) code: |^sp: The suite, (?:with|under) the base's/;

const text = { type: "string" };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    ...{ suite: text, setup: text, keep: text, only: text },
    commits: { ...text, default: "30" },
    commit: { ...text, multiple: true },
    release: { ...text, multiple: true, default: [] },
  },
});
if (positionals.length !== 1 || !values.suite || !(values.commits >= 0)) {
  console.error(USAGE);
  process.exit(2);
}

const folder = new Scenario(values.keep ? resolve(values.keep) : scratchFolder());
const repo = folder.at("clone");
if (!existsSync(repo.dir)) {
  mkdirSync(folder.dir, { recursive: true });
  folder.git("clone", "-q", resolve(positionals[0]), "clone");
  repo.git("tag", "replay-tip");
  if (values.setup) repo.run("sh", ["-c", values.setup], { stdio: "inherit" });
}
const known = existsSync(folder.path("known.json")) ? JSON.parse(folder.read("known.json")) : {};
const rows = [];

/** Runs the gate on what is checked out. Returns false if the suite does not pass there. */
async function replay(variant, range) {
  const name = `${variant} ${range.commit}`;
  if (known[name] === "left out") return false;
  const startedAt = Date.now();
  const flags = ["--base", range.base, "--test-cmd", values.suite, "--json", "--in-place"];
  const { stdout, stderr } = repo.sp("gate", ...flags, "--unconfined");
  const ms = Date.now() - startedAt;
  if (!stdout) throw new Error(`${name}: ${stderr}`);
  const { tasks, findings, functions, runs: controls } = JSON.parse(stdout);
  const passes =
    !findings.some(
      ({ rule, message }) => rule === "base-failing" || message.startsWith("The suite, "),
    ) && tasks.length > 0;
  if (passes) {
    const [blocks, warnings] = ["block", "warn"].map((level) =>
      findings.flatMap((finding) => (finding.level === level ? finding.rule : [])),
    );
    const runs = stderr
      .split("\n")
      .filter((line) => /^sp: [A-Z].*: /.test(line) && !USUAL_RUN.test(line));
    const limited = { ...range, timeoutSeconds: 10 + controls[0].ms / 200 };
    for (const one of variant === "hollow" ? [] : functions)
      one.truth = await truthOf(repo, limited, values.suite, one, known);
    const [{ proof, proofNote }] = tasks;
    const { commit } = range;
    rows.push({
      commit,
      variant,
      proof,
      proofNote,
      blocks,
      warnings,
      findings,
      functions,
      runs,
      ms,
    });
    console.error(`${name}: ${runs.length} more runs; ${proof} [${[...blocks, ...warnings]}]`);
  } else {
    known[name] = "left out";
    console.error(`${name}: left out, as the suite does not pass here`);
  }
  folder.write({ "results.json": JSON.stringify(rows), "known.json": JSON.stringify(known) });
  return passes;
}

const checkOut = (commit) => repo.git("switch", "-qf", "--detach", commit);
const commits = repo.git(
  "rev-list",
  "--min-parents=1",
  "--max-parents=1",
  "--abbrev-commit",
  "replay-tip",
);
let left = Number(values.commits);
for (const commit of values.commit ?? commits.split("\n")) {
  if (left === 0) break;
  const change = describeCommit(repo, commit);
  if (!change || known[`real ${commit}`] === "left out") continue;
  checkOut(commit);
  if (values.only !== "hollow" && !(await replay("real", change))) continue;
  left--;
  if (values.only === "real") continue;
  for (const path of change.tests)
    repo.write({ [path]: removeAssertions(path, repo.read(path), addedLines(repo, change, path)) });
  repo.git("commit", "-qa", "--allow-empty", "-m", "Remove the new assertions");
  await replay("hollow", change);
}
for (const [base, commit] of values.release.map((range) => range.split(".."))) {
  checkOut(commit);
  await replay("release", { base, commit });
}
printSummary(rows);
console.log(`Every finding is in ${folder.path("results.json")}`);
