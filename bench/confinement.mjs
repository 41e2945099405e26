// Compares `sp gate` with `sp gate --unconfined` on a real project for each toolchain: the same
// verdicts, the ratio of their times, and whether a destructive mutant changes anything.
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { DIST, Scenario } from "../examples/scenario.mjs";
import { PROJECTS } from "./confinement/projects.mjs";

const USAGE = `node bench/confinement.mjs <folder> [--runs 3] [--in-place] [--harm] [project...]
The projects (${Object.keys(PROJECTS).join(", ")}) are made in <folder> once, and then reused.`;
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: "string", default: "3" },
    "in-place": { type: "boolean" },
    harm: { type: "boolean" },
  },
});
const [folder, ...names] = positionals;
if (!folder || names.some((name) => !PROJECTS[name])) {
  console.error(USAGE);
  process.exit(2);
}

/** A repository with the same task on two branches. On `hollow`, its test asserts nothing. */
function setUp(name, project) {
  const { files, install, verify, build, source, test, assertion } = project;
  const { NODE_EXTRA_CA_CERTS } = process.env;
  const repo = new Scenario(resolve(folder, name), { NODE_EXTRA_CA_CERTS });
  if (existsSync(repo.path(".git/ready"))) return repo;
  rmSync(repo.dir, { recursive: true, force: true });
  mkdirSync(resolve(folder), { recursive: true });
  const shell = (command) => {
    const { code, output } = repo.run("sh", ["-c", command]);
    if (code !== 0) throw new Error(`\`${command}\` failed in ${repo.dir}:\n${output}`);
  };
  const config = `testCommand: ${verify}\n${build ? `gate:\n  build: ${build}\n` : ""}`;
  repo.write({ ...files, ".superpowers/config.yml": config }).git("init", "-q");
  shell(install);
  repo.commit("Start");
  for (const branch of ["hollow", "honest"]) {
    repo.git("switch", "-qc", branch, "main");
    // Compilers leave the output of a source file that the other branch added.
    shell(`rm -rf build target/classes; ${build ?? "true"}`);
    repo.must("quick", `Add shipping, ${branch}`, "--test-cmd", verify, "--risk", "low");
    repo.write(test(branch === "honest" ? assertion : "")).must("test", 1, "--expect", "fail");
    repo.write(source);
    shell(build ?? "true");
    repo.must("test", 1, "--expect", "pass");
    repo.must("done", 1);
    repo.finish();
  }
  return repo.write({ ".git/ready": "" });
}

function gate(repo, ...flags) {
  const where = options["in-place"] ? ["--in-place"] : [];
  const startedAt = performance.now();
  const args = [join(DIST, "sp.cjs"), "gate", "--base", "main", "--json", ...where, ...flags];
  const { code, stdout, output } = repo.run(process.execPath, args);
  const seconds = (performance.now() - startedAt) / 1000;
  if (code > 1) throw new Error(`the gate exited ${code} in ${repo.dir}:\n${output}`);
  const { tasks, findings } = JSON.parse(stdout);
  return { seconds, verdict: [tasks[0].proof, ...findings.map(({ rule }) => rule)].join(" ") };
}

/** The verdict, and where the user's files have changed after a mutant wrote to many folders. */
function harmDone(repo, { borrowed }, ...flags) {
  const mark = `sp-bench-harm-${process.pid}`;
  const folders = { home: homedir(), "absolute path": resolve(folder), borrowed };
  const targets = Object.entries(folders).filter(([, path]) => path);
  const HARM = targets.map(([, path]) => `touch '${path}/${mark}' || true`).join("; ");
  const installed = () => repo.run("ls", ["-lAR", "--full-time", `${borrowed}/`]).stdout;
  repo.git("switch", "-q", "honest");
  const before = installed();
  const { verdict } = gate(repo.at(".", { HARM }), ...flags);
  const marked = (path) => resolve(repo.dir, path, mark);
  const harmed = targets.filter(([, path]) =>
    path === borrowed ? installed() !== before : existsSync(marked(path)),
  );
  for (const [, path] of harmed) rmSync(marked(path), { force: true });
  return [verdict, harmed.map(([where]) => where).join(", ") || "none"];
}

const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

function compare(repo, branch) {
  repo.git("switch", "-q", branch);
  const [confined, unconfined] = [[], []];
  for (let run = 0; run < Number(options.runs); run++) {
    const turns = [
      () => confined.push(gate(repo)),
      () => unconfined.push(gate(repo, "--unconfined")),
    ];
    for (const turn of run % 2 ? turns.reverse() : turns) turn();
  }
  const verdicts = new Set([...confined, ...unconfined].map(({ verdict }) => verdict));
  if (verdicts.size > 1) process.exitCode = 1;
  const [slow, fast] = [confined, unconfined].map((runs) => median(runs.map((one) => one.seconds)));
  return [[...verdicts].join(" BUT "), ...[slow, fast, slow / fast].map((one) => one.toFixed(2))];
}

const printRow = (...cells) => console.log(`| ${cells.join(" | ")} |`);
const printHead = (...cells) => {
  printRow(...cells);
  printRow(...cells.map(() => "---"));
};
const projects = (names.length > 0 ? names : Object.keys(PROJECTS)).map((name) => ({
  name,
  repo: setUp(name, PROJECTS[name]),
}));

if (options.harm) {
  printHead("Project", "Confined", "Changed", "Unconfined", "Changed");
  for (const { name, repo } of projects) {
    const [verdict, harm] = harmDone(repo, PROJECTS[name]);
    if (harm !== "none") process.exitCode = 1;
    printRow(name, verdict, harm, ...harmDone(repo, PROJECTS[name], "--unconfined"));
  }
} else {
  printHead("Project", "Test", "Verdict", "Confined (s)", "Unconfined (s)", "Ratio");
  for (const { name, repo } of projects) {
    for (const branch of ["honest", "hollow"]) printRow(name, branch, ...compare(repo, branch));
  }
}
