// The slow answer for each changed function: every mutant as a plain edit, one per run of the
// suite.
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { build } from "rolldown";
import { ENV, scratchFolder } from "../../examples/scenario.mjs";

const folder = scratchFolder();
const [input, outfile] = [join(folder, "entry.mjs"), join(folder, "sp.cjs")];
const modules = ["languages/functions", "languages/mutants", "languages/parse", "runner/run"];
const paths = modules.map((name) => join(import.meta.dirname, "../../src", `${name}.ts`));
writeFileSync(input, paths.map((path) => `export * from ${JSON.stringify(path)};`).join(""));
const output = { file: outfile, format: "cjs", codeSplitting: false };
await build({ input, platform: "node", output });
const { changedFunctions, mutantsOf, mutate, parse, runCommand } = createRequire(outfile)(outfile);

/** "tested", "untested", or "unknown" if it has no mutant that runs, or one only crashes a test. */
export async function truthOf(repo, { base, suite, added }, { path, line, name }) {
  const text = repo.read(path);
  const file = await parse(path, text);
  if (!file) return "unknown";
  const lines = new Set(added(path));
  const all = changedFunctions(file, lines, new Set());
  const fn = all.find((one) => one.line === line && one.name === name);
  if (!fn) return "unknown";
  const texts = mutantsOf(file, new Set(fn.changed.keys())).map((one) => mutate([one]).get(path));
  const oldFile = await parse(path, repo.run("git", ["show", `${base}:${path}`]).stdout);
  const everyLine = new Set(oldFile.text.split("\n").map((_, index) => index + 1));
  const [old, another] = changedFunctions(oldFile, everyLine, new Set()).filter(
    (one) => one.name === name && !one.node.type.isTop,
  );
  if (old && !another) {
    const oldText = oldFile.text.slice(old.node.from, old.node.to);
    texts.push(text.slice(0, fn.node.from) + oldText + text.slice(fn.node.to));
  }
  const outcomes = [];
  for (const mutated of texts) {
    repo.write({ [path]: mutated });
    const env = { ...ENV, PYTHONDONTWRITEBYTECODE: "1" };
    const limits = { timeoutSeconds: 60, memoryLimitMb: 2048 };
    const { reading } = await runCommand({ command: suite, cwd: repo.dir, env, ...limits });
    repo.write({ [path]: text });
    const { failed, outcome } = reading.unredacted;
    if (failed.some(({ cause }) => cause === "assertion")) return "tested";
    outcomes.push(outcome);
  }
  const crashed = outcomes.some((outcome) => ["failed", "timed-out"].includes(outcome));
  return outcomes.includes("passed") && !crashed ? "untested" : "unknown";
}
