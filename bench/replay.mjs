// Replays a repository's real commits as one-task pull requests, and counts the gate's verdicts:
// once as they were written, and once without their new assertions. docs/proof.md has the method.
import { existsSync, mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { Scenario, scratchFolder } from "../examples/scenario.mjs";
import { addedLines, describeCommit, recordCommit } from "./replay/record.mjs";
import { truthOf } from "./replay/truth.mjs";

const USAGE = `usage: node bench/replay.mjs <repository> --verify "<command>" [options]

  --verify   each task's Verify command; {tests} is replaced by the commit's test files
  --suite    the full suite. With it, each status is compared with plain mutants, one per run
  --commits  how many commits to replay (default: 30)
  --setup    a command that runs once in the clone, to install what the tests need
  --keep     the folder to work in; a later run there reuses the recorded pull requests
  --copy     run the gate in a copy, instead of in place`;
const VARIANTS = { real: "as written", hollow: "assertions removed" };

const PROOF_RULES = ["mutants-survived", "untested-code", "weak-proof", "not-checked"];

const text = { type: "string" };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    verify: text,
    suite: text,
    setup: text,
    keep: text,
    commits: { ...text, default: "30" },
    copy: { type: "boolean" },
  },
});
if (positionals.length !== 1 || !values.verify || !(values.commits > 0)) {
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
const recorded = existsSync(folder.path("recorded.json"))
  ? JSON.parse(folder.read("recorded.json"))
  : {};
const rows = [];
let skipped = 0;

for (const commit of repo
  .git("rev-list", "--min-parents=1", "--max-parents=1", "--abbrev-commit", "replay-tip")
  .split("\n")) {
  if (rows.filter(({ variant }) => variant === "real").length >= Number(values.commits)) break;
  const change = describeCommit(repo, commit);
  if (!change) continue;
  for (const variant of Object.keys(VARIANTS)) {
    const [base, branch] = [`base/${commit}`, `${variant}/${commit}`];
    if (!(branch in recorded)) {
      recorded[branch] =
        recordCommit(repo, change, {
          base,
          branch,
          verify: values.verify,
          suite: values.suite,
          withoutAssertions: variant === "hollow",
        }) ?? null;
      folder.write({ "recorded.json": JSON.stringify(recorded) });
    }
    if (recorded[branch] === null) {
      console.error(`${branch}: left out, as its tests do not pass here`);
      skipped += Number(variant === "real");
      break;
    }
    repo.git("switch", "-qf", branch);
    const flags = ["--base", base, "--json", ...(values.copy ? [] : ["--in-place"])];
    const { stdout, stderr } = repo.sp("gate", ...flags);
    const { tasks, findings, functions } = JSON.parse(stdout);
    const [blocks, warnings] = ["block", "warn"].map((level) =>
      findings.flatMap((finding) => (finding.level === level ? finding.rule : [])),
    );
    const runs = stderr.match(/^sp: (?:Changed functions|.*, (?:mutant|checking))/gm)?.length ?? 0;
    const context = { base, suite: values.suite, added: (path) => addedLines(repo, commit, path) };
    for (const one of variant === "real" && values.suite ? functions : []) {
      one.truth = await truthOf(repo, context, one);
    }
    const [{ proof, proofNote }] = tasks;
    rows.push({
      commit,
      variant,
      ...recorded[branch],
      proof,
      proofNote,
      blocks,
      warnings,
      findings,
      functions,
      runs,
    });
    const result = `${proof} [${[...blocks, ...warnings]}] ${proofNote.slice(0, 120)}`;
    console.error(`${branch}: old code ${recorded[branch].old}; ${runs} more runs; ${result}`);
    folder.write({ "results.json": JSON.stringify(rows, null, 1) });
  }
}

const count = (all, matches) => all.filter(matches).length;
const isWarned = ({ blocks, warnings }) =>
  blocks.length === 0 && warnings.some((rule) => PROOF_RULES.includes(rule));
console.table(
  Object.fromEntries(
    Object.entries(VARIANTS).map(([name, title]) => {
      const all = rows.filter(({ variant }) => variant === name);
      const failing = all.filter(({ old }) => old !== "passed");
      return [
        title,
        {
          commits: all.length,
          proven: count(all, ({ proof }) => proof === "proven"),
          exempt: count(all, ({ proof }) => proof === "exempt"),
          warned: count(all, isWarned),
          "passes-without-change": count(all, ({ blocks }) =>
            blocks.includes("passes-without-change"),
          ),
          "mutants-survived": count(all, ({ blocks }) => blocks.includes("mutants-survived")),
          "untested-code": count(all, ({ blocks }) => blocks.includes("untested-code")),
          blocked: count(all, ({ blocks }) => blocks.length > 0),
          "fail on old code": failing.length,
          "of those, proven": count(failing, ({ proof }) => proof === "proven"),
          "at most 6 more runs": count(all, ({ runs }) => runs <= 6),
        },
      ];
    }),
  ),
);
const compared = rows.flatMap(({ functions }) => functions).filter(({ truth }) => truth);
const TRUTHS = ["tested", "untested", "unknown"];
const rowOf = (status) =>
  TRUTHS.map((truth) => [
    `truly ${truth}`,
    count(compared, (one) => one.status === status && one.truth === truth),
  ]);
const STATUSES = ["tested", "unasserted", "unreached", "not-checked"];
console.table(Object.fromEntries(STATUSES.map((one) => [one, Object.fromEntries(rowOf(one))])));
console.log(`${skipped} left out, as their tests do not pass here.`);
console.log(`Every finding is in ${folder.path("results.json")}`);
