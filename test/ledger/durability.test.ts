import { appendFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { DIST } from "../../examples/scenario.mjs";
import {
  closeTask,
  expectError,
  expectPass,
  shared,
  shellProject,
  startPlan,
} from "../support/checks.ts";

const posix = process.platform !== "win32";
const planned = shared(() => startPlan(shellProject(), { name: "a" }, { name: "b" }));
const commands = (scenario) =>
  scenario.json("status").state.tasks.flatMap((task) => task.runs.map((run) => run.cmd));
const pass = (command, id = 1) => ["test", id, "--expect", "pass", "--", command];
const journalOf = (scenario) =>
  `.superpowers/local/journal/${scenario.json("status").state.id}.jsonl`;

test("32 parallel writers lose nothing", async () => {
  const scenario = planned();
  const sent = Array.from({ length: 32 }, (_, index) => `echo ${index}`);
  const ended = await Promise.all(
    sent.map((command, index) => scenario.start(...pass(command, 1 + (index % 2)))),
  );
  expect(ended.filter(({ code }) => code !== 0)).toEqual([]);
  expect(commands(scenario).sort()).toEqual(sent.sort());
  for (const id of [1, 2]) expect(scenario.json("show", id).task.runs).toHaveLength(16);
  expect(commands(scenario.write({ ".superpowers/local/cache": null })).sort()).toEqual(sent);
});

test("200 random kills lose no acknowledged event, and leave no lock stuck", async () => {
  const scenario = planned();
  const acknowledged = [];
  // The window adapts to how long a run takes, so kills land throughout it and some runs finish.
  let window = 100;
  let kills = 0;
  for (const [index, moment] of fc
    .sample(fc.noBias(fc.integer({ min: 300, max: 1000 })), { seed: 7, numRuns: 2000 })
    .entries()) {
    if (kills === 200) break;
    const running = scenario.start(...pass(`: ${index}`));
    await Promise.race([running, sleep((window * moment) / 1000)]);
    running.child.kill("SIGKILL");
    const { code, stdout, stderr } = await running;
    expect([0, null], stderr).toContain(code);
    if (code === null) kills++;
    if (stdout.includes("green")) acknowledged.push(`: ${index}`);
    window *= code === null ? 1.02 : 0.9;
  }
  expect(kills).toBe(200);
  expect(acknowledged.length).toBeGreaterThan(10);
  expect(commands(scenario)).toEqual(expect.arrayContaining(acknowledged));
  expect(scenario.json("show", 1).task.runs.map((run) => run.cmd)).toEqual(commands(scenario));
  expectPass(closeTask(closeTask(scenario, 1, "a"), 2, "b").finish());
});

test("a lock whose owner is dead is taken over", () => {
  const scenario = planned();
  const space = statSync("/proc/self/ns/pid", { throwIfNoEntry: false })?.ino ?? 0;
  const dead = scenario.run(process.execPath, ["-p", "process.pid"]).stdout.trim();
  scenario.write({ [`.superpowers/local/lock/${dead}.x@${space}/held`]: "" }).must(...pass("true"));
  expect(readdirSync(scenario.path(".superpowers/local"))).not.toContain("lock");
});

test.each(["journal", "ledger"])(
  "a half-written last line in the %s is reported, and loses no earlier event",
  (copy) => {
    const scenario = closeTask(planned(), 1, "a");
    appendFileSync(
      scenario.path(copy === "journal" ? journalOf(scenario) : scenario.ledgers()[0]),
      '{"v":1,"id":"x","n":9,"ty',
    );
    expect(scenario.must("status").stderr).toMatch(/last line of .* was only half written/);
    expect(commands(closeTask(scenario, 2, "b"))).toHaveLength(4);
    expectPass(scenario.finish());
  },
);

test("damage in the middle is refused with its line, and nothing is overwritten", () => {
  const scenario = closeTask(planned(), 1, "a");
  const [ledger] = scenario.ledgers();
  const damaged = scenario.edit(ledger, '"type":"review"', "???").read(ledger);
  expectError(scenario.sp(...pass("true", 2)), 1, /events.jsonl:4 is damaged/, "restore");
  expect(scenario.read(ledger)).toBe(damaged);
});

test("the journal or the ledger alone is enough, and a damaged cache loses nothing", () => {
  const closed = shared(() => closeTask(planned(), 1, "a"));
  for (const lost of [".superpowers/local", ".superpowers/ledger"])
    expect(commands(closed().write({ [lost]: null }))).toHaveLength(2);
  const scenario = closed();
  for (const name of readdirSync(scenario.path(".superpowers/local/cache")))
    scenario.write({ [`.superpowers/local/cache/${name}`]: "{" });
  expect(scenario.must("status").stdout).toContain("1/2 tasks closed");
  expect(commands(scenario)).toHaveLength(2);
});

test.runIf(posix)(
  "a disk that fills during a write gets a clear message, and loses no earlier event",
  () => {
    const scenario = planned();
    scenario.must(...pass("true"));
    const journal = journalOf(scenario);
    const before = scenario.read(journal);
    const blocks = Math.ceil((before.length + 1) / 512);
    const review = ["review", "1", "--verdict", "approve", "--note", "long ".repeat(1000)];
    const full = scenario.run("sh", [
      "-c",
      `trap '' XFSZ; ulimit -f ${blocks}; exec "$@"`,
      "sh",
      process.execPath,
      join(DIST, "sp.cjs"),
      ...review,
    ]);
    expectError(full, 1, "no room left on the disk");
    expect(scenario.read(journal)).toBe(before);
    scenario.must(...review);
  },
);

test("a close that cannot be written to the ledger is not recorded, and can be run again", () => {
  const scenario = planned().write({ ".superpowers/ledger": "a file in the way" });
  expect(scenario.sp("rule", 1, "--defer", "later").code).not.toBe(0);
  expect(scenario.json("show", 1).task.status).toBe("pending");
  scenario.write({ ".superpowers/ledger": null }).must("rule", 1, "--defer", "later");
});

test.runIf(posix)(
  "a task goes from start to done with .git read-only, and nothing in it changes",
  () => {
    const scenario = shellProject();
    const git = () =>
      readdirSync(scenario.path(".git"), { recursive: true })
        .map((name) => [name, statSync(scenario.path(".git", name))])
        .map(([name, { ino, size, mode }]) => `${name} ${ino} ${size} ${mode}`);
    scenario.run("chmod", ["-R", "a-w", ".git"]);
    try {
      const before = git();
      scenario.must("quick", "Do a");
      expect(closeTask(scenario, 1, "a").must("diff", 1).stdout).toContain("+a works");
      expect(git()).toEqual(before);
    } finally {
      scenario.run("chmod", ["-R", "u+w", ".git"]);
    }
  },
);

test.runIf(posix)("1 GB of output is recorded in under 150 MB of memory", () => {
  const scenario = planned().write({
    "docs/peak.cjs":
      'process.on("exit", () => console.log("peak", process.resourceUsage().maxRSS));',
  });
  const loud =
    "yes 'some line of test output, about as long as they usually are' | head -c 1073741824";
  const args = ["-r", "./docs/peak.cjs", join(DIST, "sp.cjs"), ...pass(loud).map(String)];
  const { code, stdout } = scenario.run(process.execPath, args, {
    stdio: ["ignore", "pipe", "ignore"],
  });
  expect([code, commands(scenario)]).toEqual([0, [loud]]);
  expect(Number(/peak (\d+)/.exec(stdout)[1]) / 1024).toBeLessThan(150);
});

// At this size, a pattern that takes quadratic time on spaces would run for hours and time out.
test.each([200_000, 20_000_000])(
  "a command that prints %i spaces is recorded like any other",
  (count) => {
    const print =
      `process.stdout.write("before" + " ".repeat(${count}) + "after\\n");` +
      "process.exitCode = 1;";
    const scenario = planned().write({ "docs/print.cjs": print });
    scenario.must(
      "test",
      1,
      "--expect",
      "fail",
      "--match",
      "after",
      "--tail",
      1,
      "--",
      "node docs/print.cjs",
    );
    const [run] = scenario.json("show", 1).task.runs;
    expect(run).toMatchObject({ ok: true, matched: true, tail: expect.stringMatching(/^before/) });
    expect(run.tail.length).toBeLessThan(1000);
  },
);
