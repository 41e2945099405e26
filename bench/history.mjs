// Times `sp log` and `sp why` in a repository with many merged pull requests, each with a ledger.
// Usage: node bench/history.mjs [count]
import { Scenario } from "../examples/scenario.mjs";

const COUNT = Number(process.argv[2] ?? 1000);
const NAME = "NNNN";
const CHECK = `grep -q "line ${NAME}" src/shared.js`;

// One real work is the pattern for the rest. Every work also adds a line to one shared file.
const pattern = Scenario.create({ "src/shared.js": "// start\n" }, "testCommand: 'true'\n");
pattern.must("quick", `Change ${NAME}`, "--test-cmd", CHECK, "--risk", "normal");
const files = (name) => ({ [`src/${name}.js`]: "export const value = 1;\n" });
pattern.doTask(
  1,
  { [`test/${NAME}.js`]: "// test\n" },
  { ...files(NAME), "src/shared.js": `// start\nline ${NAME}\n` },
);
const ledger = pattern.finish().read(pattern.ledgers()[0]);

const { writtenLines } = await loadLineHashes();
const file = (path, text) => `M 100644 inline ${path}\ndata ${Buffer.byteLength(text)}\n${text}\n`;
let shared = "// start\n";
const commits = Array.from({ length: COUNT }, (_, index) => {
  const name = `n${index}`;
  const before = shared;
  shared += `line ${name}\n`;
  const events = ledger
    .replaceAll(NAME, name)
    .replace(/("lines":.*\["src\/shared.js",")\w+/, `$1${writtenLines(before, shared)}`);
  const written = { ...files(name), "src/shared.js": shared };
  const all = {
    ...written,
    [`.superpowers/ledger/${name}/events.jsonl`]: events,
    [`.superpowers/ledger/${name}/report.md`]: name,
  };
  return (
    `commit refs/heads/main\ncommitter A <a@example.com> ${1_800_000_000 + index} +0000\n` +
    `data ${name.length}\n${name}\n${index === 0 ? "from refs/heads/work\n" : ""}` +
    Object.entries(all)
      .map(([path, text]) => file(path, text))
      .join("")
  );
});
const project = Scenario.create({ "src/shared.js": "// start\n" });
project.run("git", ["fast-import", "--quiet"], { input: commits.join("") });
project.git("switch", "-q", "main");
project.git("gc", "-q");

const middle = Math.floor(COUNT / 2);
for (const [args, isRight] of [
  [["log"], ({ works }) => works.length === COUNT],
  [["why", `src/n${middle}.js:1`], ({ tasks }) => tasks[0].work.id === `n${middle}`],
  [["why", `src/shared.js:${middle + 2}`], ({ tasks }) => tasks[0].work.id === `n${middle}`],
  [["why", "src/shared.js"], ({ tasks }) => tasks.length === COUNT],
]) {
  if (!isRight(project.json(...args))) throw new Error(`sp ${args.join(" ")} answered wrongly`);
  const times = Array.from({ length: 5 }, () => {
    const start = performance.now();
    project.must(...args);
    return Math.round(performance.now() - start);
  });
  console.log(`sp ${args.join(" ")}: median ${times.sort((a, b) => a - b)[2]} ms of ${times}`);
}

async function loadLineHashes() {
  const { build } = await import("rolldown");
  const input = new URL("../src/ledger/lines.ts", import.meta.url).pathname;
  const { output } = await build({ input, write: false });
  return import(`data:text/javascript,${encodeURIComponent(output[0].code)}`);
}
