// The slow answer for each changed function: every mutant as a plain edit, one per run of the
// suite.
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { build } from "rolldown";
import { ENV, scratchFolder } from "../../examples/scenario.mjs";
import { addedLines } from "./commits.mjs";

/** The gate tries 8 for each function. */
const MAX_MUTANTS = 20;

const folder = scratchFolder();
const [input, outfile] = [join(folder, "entry.mjs"), join(folder, "sp.cjs")];
const modules = ["functions", "mutants", "parse", "../runner/run"];
const paths = modules.map((name) => join(import.meta.dirname, "../../src/languages", `${name}.ts`));
writeFileSync(input, paths.map((path) => `export * from ${JSON.stringify(path)};`).join(""));
const output = { file: outfile, format: "cjs", codeSplitting: false };
await build({ input, platform: "node", output });
const sp = createRequire(outfile)(outfile);

/** Each broken version of a function's file: one for each mutant, and one with it put back. */
async function versionsOf(repo, range, { path, line, name }) {
  const file = await sp.parse(path, repo.read(path));
  const all = (file ? ["--ignore-space-at-eol", "-w"] : []).flatMap((space) =>
    sp.changedFunctions(file, new Set(addedLines(repo, range, path, space)), new Set()),
  );
  const fn = all.findLast((one) => one.name === name && one.line <= line && line <= one.endLine);
  if (!fn) return [];
  const mutants = sp.inOrder(sp.mutantsOf(file, new Set(fn.changed.keys())));
  const texts = mutants.slice(0, MAX_MUTANTS).map((one) => sp.mutate([one]).get(path));
  const oldFile = await sp.parse(path, repo.run("git", ["show", `${range.base}:${path}`]).stdout);
  const [old, another] = sp.formsOf(oldFile).filter((one) => one.name === name);
  if (!old || another) return texts;
  const putBack = file.text.slice(0, fn.node.from) + old.text + file.text.slice(fn.node.to);
  return texts.toSpliced(2, 0, putBack);
}

/**
 * "tested" if a test fails an assertion on some version, "untested" if the suite passes on all that
 * compile, "crashes" if it fails in other ways, and "unknown" if none compiles. `known` has the
 * outcomes of earlier runs, and gets the new ones.
 */
export async function truthOf(repo, range, suite, fn, known) {
  const original = repo.read(fn.path);
  const outcomes = [];
  for (const text of await versionsOf(repo, range, fn)) {
    const key = createHash("sha1").update(`${range.commit}${fn.path}${text}`).digest("hex");
    if (!known[key]) {
      repo.write({ [fn.path]: text });
      const env = { ...ENV, PYTHONDONTWRITEBYTECODE: "1" };
      const limits = { timeoutSeconds: range.timeoutSeconds, memoryLimitMb: 2048 };
      const { reading } = await sp.runCommand({ command: suite, cwd: repo.dir, env, ...limits });
      repo.write({ [fn.path]: original });
      const asserts = reading.unredacted.failed.some(({ cause }) => cause === "assertion");
      const isCompiled = /\.(?:go|rs|java)$/.test(fn.path);
      const didNotCompile = isCompiled && ["did-not-load", "unknown"].includes(reading.outcome);
      known[key] = asserts ? "tested" : didNotCompile ? "unknown" : reading.outcome;
    }
    if (known[key] === "tested") return "tested";
    if (known[key] !== "unknown") outcomes.push(known[key]);
  }
  if (outcomes.length === 0) return "unknown";
  return outcomes.every((outcome) => outcome === "passed") ? "untested" : "crashes";
}
