// Times the gate and a mutation tester on the same changed lines, and lists the functions that each
// finds untested. docs/speed.md has the method.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { Scenario } from "../examples/scenario.mjs";
import { PEERS } from "./peers/tools.mjs";
import { addedLines } from "./replay/commits.mjs";

const USAGE = `usage: node bench/peers.mjs <checkout> --base <ref> --suite "<command>" --peer <name>

  --peer    ${Object.keys(PEERS).join(", ")}. It has to be on the PATH
  --runner  for stryker, its test runner (default: vitest)

The checkout must be a clone that you can throw away, with its dependencies installed.`;

const text = { type: "string" };
const options = { base: text, suite: text, peer: text, runner: { ...text, default: "vitest" } };
const { values, positionals } = parseArgs({ allowPositionals: true, options });
const peer = PEERS[values.peer];
if (positionals.length !== 1 || !values.base || !values.suite || !peer) {
  console.error(USAGE);
  process.exit(2);
}

function timed(work) {
  const startedAt = performance.now();
  return { result: work(), seconds: (performance.now() - startedAt) / 1000 };
}

const repo = new Scenario(resolve(positionals[0]));
// Both start with warm caches.
repo.run("sh", ["-c", values.suite]);
const flags = ["--base", values.base, "--test-cmd", values.suite, "--in-place", "--unconfined"];
const gate = timed(() => repo.sp("gate", ...flags, "--json"));
const { functions } = JSON.parse(gate.result.stdout);
const range = { base: values.base, commit: "HEAD" };
const paths = [...new Set(functions.map(({ path }) => path))];
const lines = new Map(paths.map((path) => [path, addedLines(repo, range, path)]));

repo.run("sh", ["-c", values.suite]);
const [program, ...args] = peer.prepare(repo, { ...values, lines });
const other = timed(() => repo.run(program, args));
let mutants;
try {
  mutants = peer.read(repo, { ...values, lines });
} catch (error) {
  console.error(other.result.output);
  throw error;
} finally {
  repo.git("reset", "-q", "--hard");
  repo.git("clean", "-qfd");
}

const ownerOf = ({ path, line }) =>
  functions.findLast((one) => one.path === path && one.line <= line && line <= one.endLine);
const isUntestedThere = (fn) => {
  const own = mutants.filter((mutant) => ownerOf(mutant) === fn);
  return own.length > 0 && !own.some(({ isKilled }) => isKilled);
};
const names = (all) => all.map(({ name }) => name).join(", ") || "none";
console.log(`${functions.length} changed functions`);
console.log(`sp gate: ${gate.seconds.toFixed(1)} s`);
console.log(`  untested: ${names(functions.filter(({ status }) => status.startsWith("un")))}`);
console.log(`  not checked: ${names(functions.filter(({ status }) => status === "not-checked"))}`);
console.log(`${values.peer}: ${other.seconds.toFixed(1)} s, ${mutants.length} mutants`);
console.log(`  untested: ${names(functions.filter(isUntestedThere))}`);
console.log(`ratio: ${(gate.seconds / other.seconds).toFixed(2)}`);
