import { spawn } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readdirSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { DIST, Scenario, scratchFolder } from "../../examples/scenario.mjs";
import { expectError, shared } from "../support/checks.ts";
import {
  close,
  contents,
  expectGate,
  FEATURE,
  FIX,
  HOLLOW,
  oneTask,
  plan,
  posix,
  SHOP,
  shop,
  tests,
  withCode,
} from "./shop.ts";

/**
 * Its test leaves a file, rewrites a tracked one and an ignored one, and on the old code waits if
 * it is told to.
 */
const messy = shared(() => {
  const code = `if (process.env.MESS) {
  fs.mkdirSync("made/here", { recursive: true }); fs.writeFileSync("made/here/left.snap", "x");
  if (fs.existsSync("empty")) fs.writeFileSync("empty/left", "x");
  fs.appendFileSync("kept.snap", "x"); fs.writeFileSync("out/tax", String(tax(-8)));
  if (tax(-8) !== 0 && process.env.WAIT) {
    fs.writeFileSync(process.env.WAIT, ""); setTimeout(() => {}, 60_000);
  }
}`;
  const repo = shop({ ".gitignore": "out\n", "kept.snap": "kept\n" }).write({ "out/tax": "0" });
  return oneTask(
    repo,
    withCode(
      { ...FIX, source: { ...FIX.source, "src/index.js": 'export * from "./tax.js";\n' } },
      code,
    ),
  );
});

async function waitingGate(repo, ...flags) {
  const [signal, tmp] = [join(scratchFolder(), "waiting"), scratchFolder()];
  const gate = repo.at(".", { MESS: "1", WAIT: signal, TMPDIR: tmp }).start("gate", ...flags);
  await vi.waitUntil(() => existsSync(signal), { timeout: 60_000 });
  return { gate, tmp };
}

test(
  "in a copy, nothing in the tree or in .git is written, uncommitted edits count for nothing, " +
    "and the copy goes",
  () => {
    const [repo, tmp] = [messy().write({ "src/tax.js": "broken(" }), scratchFolder()];
    // A temporary index changes the time of sp's own folder.
    const files = () =>
      contents(repo.dir, { stamps: true }).filter(([path]) => path !== ".superpowers/local");
    const before = files();
    expect(repo.at(".", { MESS: "1", TMPDIR: tmp, TEMP: tmp }).gate().tasks[0].proof).toBe(
      "proven",
    );
    expect(files()).toEqual(before);
    expect(readdirSync(tmp)).toEqual([]);
  },
);

test(
  "in place, all that was swapped, left or rewritten goes back, and a report that was " +
    "there stays",
  () => {
    const repo = messy().write({ "report.xml": "<a/>" });
    mkdirSync(repo.path("empty"));
    const before = contents(repo.dir);
    expectGate(repo.at(".", { MESS: "1" }), { proofs: ["proven"] }, "--in-place");
    expect(contents(repo.dir)).toEqual(before);
  },
);

test.each([
  ["an edited file", "kept.snap"],
  ["new code", "src/draft.js"],
])("in place, %s is refused and kept", (_, path) => {
  const repo = messy().write({ [path]: "mine" });
  expectError(repo.sp("gate", "--in-place"), 2, "uncommitted changes", path);
  expect(repo.read(path)).toBe("mine");
});

test.skipIf(!posix).each([[["--in-place"]], [[]]])(
  "an interrupt leaves no trace: gate %j",
  async (flags) => {
    const repo = messy();
    const before = contents(repo.dir);
    const { gate, tmp } = await waitingGate(repo, ...flags);
    gate.child.kill("SIGTERM");
    expect((await gate).code).toBe(143);
    expect(contents(repo.dir)).toEqual(before);
    expect(readdirSync(tmp)).toEqual([]);
  },
);

test("a mutant that hangs is stopped, counts for nothing, and is put back", () => {
  const repo = oneTask(shop(), {
    ...FEATURE,
    tests: tests("ship", "ship", { ships: "while (ship(10) === 7);\n  assert.equal(ship(50), 0)" }),
  });
  const [task] = expectGate(repo, { proofs: ["proven"] }, "--in-place").tasks;
  expect(task.proofNote).toContain("src/ship.js:2");
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("a workspace's link leads to the copy's code, and caches stay in the copy", () => {
  const repo = shop({
    ".gitignore": "node_modules\n",
    "src/package.json": '{ "name": "@shop/core", "type": "module" }',
  });
  repo.write({ "node_modules/dep/index.js": "exports.zero = 0;", "node_modules/.cache/seen": "" });
  mkdirSync(repo.path("node_modules/@shop"));
  symlinkSync(repo.path("src"), repo.path("node_modules/@shop/core"), "junction");
  const text =
    `import { zero } from "dep";\n` +
    `${FIX.tests["test/tax.test.js"].replace("../src", "@shop/core").replace("0)", "zero)")}`;
  const cache =
    'fs.mkdirSync("node_modules/.cache", { recursive: true }); ' +
    'fs.writeFileSync("node_modules/.cache/seen", String(tax(-8)));';
  oneTask(repo, withCode({ ...FIX, tests: { "test/tax.test.js": text } }, cache)).write({
    "node_modules/.cache/seen": "mine",
  });
  expectGate(repo, { proofs: ["proven"] });
  expect(repo.read("node_modules/.cache/seen")).toBe("mine");
});

test("the copy has generated files, submodules and git's history", () => {
  const inner = Scenario.empty({ "rates.txt": "25" }).commit();
  const repo = shop({ ".gitignore": "generated\n" }).write({ "generated/rates.txt": "25" });
  repo.git("switch", "-q", "main");
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", inner.dir, "vendor");
  repo.commit().git("switch", "-qC", "work");
  const needs =
    'for (const folder of ["generated", "vendor"]) fs.readFileSync(folder + "/rates.txt");\n' +
    '(await import("node:child_process")).execSync("git log -1 main");';
  expectGate(oneTask(repo, withCode(FIX, needs)), { proofs: ["proven"] });
});

test.skipIf(!posix)("in place, the gate's own git-ignored log is left alone", () => {
  const repo = messy().write({ "out/gate.log": "" });
  repo.run("sh", [
    "-c",
    '"$0" "$1" gate --in-place >out/gate.log 2>&1',
    process.execPath,
    join(DIST, "sp.cjs"),
  ]);
  expect(repo.read("out/gate.log")).toMatch(/on the old code[\s\S]*Gate passed/);
});

test("the author is not blamed when the copy lacks a file outside the repository", () => {
  const made = shop();
  const name = `${made.dir.split(/[\\/]/).at(-1)}-beside`;
  made.write({ [`../${name}/rates.txt`]: "25" });
  const repo = oneTask(
    made,
    withCode(FIX, `test("rates", () => { fs.readFileSync("../${name}/rates.txt"); });`),
  );
  const { findings } = expectGate(repo, { blocks: ["not-checked"], proofs: ["not-checked"] });
  expect(findings[0].fix).toBe("Run `sp gate --in-place`");
  expectGate(repo, { proofs: ["proven"] }, "--in-place");
});

function built(config, task) {
  const build = 'import fs from "node:fs";\nfs.cpSync("src", "dist", { recursive: true });\n';
  const repo = shop({ ".gitignore": "dist\n", "build.js": build }, config);
  const [[path, text]] = Object.entries(task.tests);
  repo.run(process.execPath, ["build.js"]);
  repo.must("quick", "Build it", "--test-cmd", task.verify, "--risk", "low");
  repo.write({ [path]: text.replace("../src", "../dist") }).must("test", 1, "--expect", "fail");
  repo.write(task.source).run(process.execPath, ["build.js"]);
  repo.must("test", 1, "--expect", "pass");
  repo.must("done", 1);
  return repo.finish();
}

test("tests that run stale build output are not checked, and not blamed", () => {
  const repo = built("tdd: true\n", FIX);
  const before = contents(repo.dir);
  for (const flags of [[], ["--in-place"]]) {
    const { findings } = expectGate(
      repo,
      { warnings: ["not-checked"], proofs: ["not-checked"] },
      ...flags,
    );
    expect(findings[0].fix).toContain("`gate.build`");
  }
  expect(contents(repo.dir)).toEqual(before);
});

test("with gate.build they are proven, even if the build leaves stale output", () => {
  const repo = built("gate:\n  build: node build.js\n", FEATURE);
  expectGate(repo, { proofs: ["proven"] }, "--in-place");
  expect(repo.read("dist/ship.js")).toBe(FEATURE.source["src/ship.js"]);
});

test("build output beside it does not excuse a test that imports nothing", () => {
  const repo = shop({ ".gitignore": "dist\n" }).write({ "dist/ship.js": "stale" });
  oneTask(repo, {
    ...FEATURE,
    red: { "test/ship.test.js": "((" },
    tests: tests("ship", "", { ships: "" }),
  });
  expectGate(repo, { blocks: ["passes-without-change"], proofs: ["failed"] });
});

test.skipIf(!posix)("a file's mode and line endings go back as they were", () => {
  const repo = messy();
  repo.git("config", "core.autocrlf", "true");
  repo.git("config", "core.fileMode", "false");
  chmodSync(repo.path("src/tax.js"), 0o700);
  const before = contents(repo.dir);
  expectGate(repo, { proofs: ["proven"] }, "--in-place");
  expect(contents(repo.dir)).toEqual(before);
});

test("gate.jobs runs commands side by side, on the new code and on the old", () => {
  // In its first two runs, each test waits until the other has started as often as it has.
  const meet = (me, other) => `if (process.env.MEET) {
  const starts = (name) => fs.readFileSync(process.env.MEET, "utf8").split(name).length;
  fs.appendFileSync(process.env.MEET, "${me}");
  while (starts("${other}") < Math.min(starts("${me}"), 3))
    await new Promise((resolve) => setTimeout(resolve, 10));
}`;
  const repo = shop(
    { "src/ship.js": "export const ship = () => 1;\n" },
    "gate:\n  jobs: 2\n  timeoutSeconds: 30\n",
  );
  plan(repo, "node test/tax.test.js", "node test/ship.test.js")
    .edit("docs/plan.md", "node --test", FIX.verify)
    .must("sync", "--reason", "one is enough");
  const tax = { ...FIX, tests: { "test/refund.test.js": FIX.tests["test/tax.test.js"] } };
  repo
    .edit("docs/plan.md", /tax\.test/g, "refund.test")
    .must("sync", "--reason", "a file of its own");
  close(
    close(repo, 1, withCode(tax, meet("a", "b"))),
    2,
    withCode(FEATURE, meet("b", "a")),
  ).finish();
  const log = new Scenario(scratchFolder()).write({ log: "" });
  // The suite is the first task's Verify, so that only two commands run.
  expect(repo.at(".", { MEET: log.path("log") }).gate().tasks).toMatchObject([
    { proof: "proven" },
    { proof: "weak", proofNote: "the suite does not run its tests in test/ship.test.js" },
  ]);
  expect([...log.read("log")].slice(0, 4).sort().join("")).toBe("aabb");
});

describe.skipIf(!posix).each([[["--in-place"]], [[]]])("gate %j leaves no trace", (flags) => {
  const feature = shared(() => {
    const repo = shop({ ".gitignore": "node_modules\ndata\n" });
    return oneTask(repo.write({ "node_modules/dep/index.js": "" }), FEATURE);
  });
  const expectProven = (repo) => {
    const before = contents(repo.dir);
    expectGate(repo, { proofs: ["proven"] }, ...flags);
    expect(contents(repo.dir).filter(([path]) => !path.includes("/local"))).toEqual(
      before.filter(([path]) => !path.includes("/local")),
    );
  };

  test("in folders whose names have a space, a comma, a colon, quotes and a newline", () => {
    const [dir, TMPDIR, HOME] = [1, 2, 3].map(() => join(scratchFolder(), `a b,c:d"e'f\ng`));
    renameSync(feature().dir, dir);
    for (const folder of [TMPDIR, HOME]) mkdirSync(folder);
    expectProven(new Scenario(dir, { TMPDIR, HOME }));
  });

  test.each(["tmp", "data"])("with TMPDIR at %s in the project, and that in HOME", (name) => {
    const HOME = scratchFolder();
    const repo = new Scenario(join(HOME, "shop"), { HOME, TMPDIR: join(HOME, "shop", name) });
    renameSync(feature().dir, repo.dir);
    mkdirSync(repo.path(name));
    expectProven(repo);
  });

  test("in a linked worktree that contains an untracked repository", () => {
    const repo = new Scenario(scratchFolder());
    feature().git("worktree", "add", "-q", "--detach", repo.dir);
    repo.write({ "vendor/draft.js": "mine" }).git("init", "-q", "vendor");
    expectProven(repo);
  });

  test("in a project in a subfolder", () => {
    const files = Object.entries({ ...SHOP, ".superpowers/config.yml": "tdd: true\n" });
    const top = Scenario.empty(Object.fromEntries(files.map(([to, text]) => [`app/${to}`, text])));
    top.commit().git("switch", "-qc", "work");
    expectProven(oneTask(top.at("app"), FEATURE));
  });

  test("beside a process that keeps replacing the files of an ignored folder", () => {
    // `node --test` would itself trip over the changes in a folder with any other name.
    const repo = feature().write({ "data/node_modules/keep": "" });
    const churn = `for (let n = 0; ; n++) {
  fs.mkdirSync(String(n));
  fs.writeFileSync(n + "/rows", "");
  if (n >= 50) fs.rmSync(String(n - 50), { recursive: true });
}`;
    const cwd = repo.path("data/node_modules");
    const writer = spawn(process.execPath, ["-e", churn], { cwd, stdio: "ignore" });
    try {
      const { stdout, stderr } = repo.must("gate", ...flags);
      expect([stdout.includes("Gate passed"), stderr.includes("data/")]).toEqual([true, false]);
    } finally {
      writer.kill("SIGKILL");
    }
  });

  test("with gate.jobs and several tasks that need mutants", () => {
    const renamed = (files) => JSON.parse(JSON.stringify(files).replaceAll("ship", "post"));
    const repo = plan(shop({}, "gate:\n  jobs: 2\n"), FEATURE.verify, renamed(FEATURE).verify);
    close(close(repo, 1, FEATURE), 2, renamed(HOLLOW)).finish();
    expectGate(repo, { blocks: ["mutants-survived"], proofs: ["proven", "failed"] }, ...flags);
    expect(repo.git("status", "--porcelain")).toBe("");
  });
});
