// Times the roborev integration against the fake daemon: the gate on a 200-commit branch among
// 10,000 jobs, how soon a checkpoint ends after its review, and a daemon that is down.
// Usage: npm run bundle && node bench/roborev.mjs
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Scenario, scratchFolder } from "../examples/scenario.mjs";
import { FakeDaemon } from "../test/roborev/fake-daemon.mjs";

const [COMMITS, JOBS, RUNS] = [200, 10_000, 5];
const PROMPT = "+ a line of the diff under review\n".repeat(300);
const LOW = [{ severity: "low", problem: "a typo", fix: "Fix it.", location: "docs/notes.md:1" }];
const signingKey = { id: "bench", secret: "0f".repeat(64) };

/** The branch changes only docs, so the gate runs no tests and only git and roborev are timed. */
function branch(config) {
  const repo = Scenario.create({ "README.md": "Notes.\n" }, config);
  const data = (text) => `data ${text.length}\n${text}\n`;
  const commits = Array.from({ length: COMMITS }, (_, index) => {
    return [
      "commit refs/heads/work\ncommitter a <a@example.invalid> 1900000000 +0000\n",
      data(`Note ${index}`),
      index === 0 ? "from main\n" : "",
      `M 644 inline docs/${index}.md\n`,
      data(`Note ${index}\n`.repeat(30)),
    ].join("");
  });
  repo.run("git", ["fast-import", "--quiet"], { input: commits.join("") });
  repo.git("reset", "-q", "--hard");
  return repo;
}

/** The branch's jobs are the oldest, and one in ten has a low finding. */
async function busyDaemon(repo, options) {
  const daemon = await FakeDaemon.start(scratchFolder(), options);
  const own = repo.git("rev-list", "--reverse", "main..work").split("\n");
  for (let index = 0; index < JOBS; index++) {
    const git_ref = own[index] ?? index.toString(16).padStart(40, "0");
    const name = own[index] ? "work" : `other-${index % 100}`;
    daemon.add({
      git_ref,
      branch: name,
      repo_path: repo.dir,
      prompt: `diff --git a/docs/${index}.md b/docs/${index}.md\n@@ -0,0 +1 @@\n${PROMPT}`,
      result: index % 10 === 0 ? LOW : [],
    });
  }
  const env = options.signingKey && {
    SP_ROBOREV_URL: daemon.url,
    SP_ROBOREV_KEY_ID: "bench",
    SP_ROBOREV_KEY: signingKey.secret,
  };
  return [daemon, repo.at(".", { ROBOREV_DATA_DIR: daemon.dataDir, HOME: daemon.dataDir, ...env })];
}

/** The median time of a command that must exit with `code`. `measure` may restart the clock. */
async function median(code, measure) {
  const times = [];
  for (let run = 0; run < RUNS; run++) {
    let began = performance.now();
    const ran = await measure(() => {
      began = performance.now();
    });
    if (ran.code !== code) throw new Error(`sp exited ${ran.code}:\n${ran.output}`);
    times.push(performance.now() - began);
  }
  return times.sort((a, b) => a - b)[RUNS >> 1];
}

const rows = [];
const off = branch("roborev: { enabled: false }\n");
const baseline = await median(0, () => off.start("gate"));
const report = (name, ms, more) =>
  rows.push({ name, ms: Math.round(ms), ratio: +(ms / baseline).toFixed(1), ...more });
report("gate, roborev off", baseline);

const repo = branch("roborev: { enabled: true, ci: live }\n");
for (const [name, options] of Object.entries({
  0.55: {},
  0.76: { version: "0.76" },
  "0.76, signed": { version: "0.76", signingKey },
})) {
  const [daemon, here] = await busyDaemon(repo, options);
  const ms = await median(0, () => here.start("gate"));
  const { requests } = daemon;
  report(`live gate, ${name}`, ms, {
    requests: requests.length / RUNS,
    reviews: requests.filter(({ route }) => route === "/api/review").length / RUNS,
    MB: +(requests.reduce((sum, { bytes }) => sum + bytes, 0) / RUNS / 1e6).toFixed(1),
  });
  await daemon.stop();
}

const daemon = await FakeDaemon.start(scratchFolder());
const small = Scenario.create({ "README.md": "Notes.\n" }).at(".", {
  ROBOREV_DATA_DIR: daemon.dataDir,
});
const hold = join(daemon.dataDir, "hold");
const afterReview = await median(0, (restart) => {
  writeFileSync(hold, "");
  small.write({ "a.js": `${daemon.jobs.length}\n` }).commit();
  setTimeout(() => {
    rmSync(hold);
    restart();
  }, 1000);
  return small.start("checkpoint");
});
report("checkpoint, from the review's end", afterReview);
daemon.intercept = () => new Promise(() => {});
report("checkpoint, daemon hung", await median(1, () => small.start("checkpoint")));
await daemon.stop();
report("checkpoint, daemon down", await median(1, () => small.start("checkpoint")));
console.table(rows);
