import { spawn } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { CAN_CONFINE, DIST, ENV, Scenario, scratchFolder } from "../../examples/scenario.mjs";
import { expectError, shared } from "../support/checks.ts";
import { contents, expectGate, FEATURE, FIX, oneTask, posix, shop, withCode } from "./shop.ts";

/** On the old code, its test waits until it is told to go on. */
const WAIT = `if (process.env.HOLD && !fs.existsSync("src/ship.js")) {
  fs.writeFileSync(process.env.HOLD + "/waiting", "");
  while (!fs.existsSync(process.env.HOLD + "/go")) await new Promise((go) => setTimeout(go, 10));
}`;
const BUILD = "mkdir -p site/js && cat src/*.js > site/js/all.js";
const SECRET = "KEY=made-up-5f0c1d";

const project = shared(() => {
  const repo = shop(
    { ".gitignore": ".env\nsite/\ndata/\nout/\nship.json\nsrc/*.map\n", "README.md": "Shop\n" },
    `testCommand: node test/tax.test.js && ${FEATURE.verify}\ngate:\n  build: ${BUILD}\n`,
  );
  const [[path, text]] = Object.entries(FEATURE.tests);
  const lateImport = text.replace(
    /import \{ ship \} from (.*);/,
    `${WAIT}
const { ship } = await import($1);`,
  );
  const source = { ...FEATURE.source, "src/tax.js": `${repo.read("src/tax.js")}// Taxes.\n` };
  oneTask(repo, withCode({ ...FEATURE, tests: { [path]: lateImport }, source }, ""));
  repo.write({ ".env": SECRET, "ship.json": "settings", "src/ship.js.map": "built" });
  repo.write({ "data/table": "rows", "out/keep": "" }).run("sh", ["-c", BUILD]);
  return repo;
});

async function heldGate(repo) {
  const hold = scratchFolder();
  const gate = repo.at(".", { HOLD: hold }).start("gate", "--in-place");
  await vi.waitUntil(() => existsSync(join(hold, "waiting")), { timeout: 60_000 });
  const release = () => writeFileSync(join(hold, "go"), "") ?? gate;
  const kill = () => gate.child.kill("SIGKILL") && gate;
  return { release, kill };
}

function savedFiles(repo) {
  const folder = repo.path(".superpowers/local/saved");
  const paths = readdirSync(folder, { recursive: true }).filter((path) => path.endsWith(".saved"));
  return paths.map((path) => readFileSync(join(folder, path), "utf8"));
}

describe.skipIf(!posix)("while an in-place gate runs", () => {
  test("what the user saves is still there afterwards, and is not judged", async () => {
    const repo = project();
    const gate = await heldGate(repo);
    repo.git("worktree", "add", "-q", "--detach", "nested");
    const edits = {
      "README.md": "edited",
      "test/tax.test.js": "half typed(",
      "notes/new.md": "new",
      ".env": "KEY=rotated",
      "ship.json": "other settings",
      "data/table": "more rows",
      "data/journal": "begun",
      "nested/draft.md": "draft",
    };
    repo.write(edits);
    const { code, stderr } = await gate.release();
    expect(code).toBe(0);
    for (const [path, text] of Object.entries(edits)) expect(repo.read(path)).toBe(text);
    expect(stderr).toMatch(/were not judged: README.md, test\/tax.test.js and notes\/new.md/);
  });

  test("an edit to a swapped file is saved and named, and the file goes back", async () => {
    const repo = project();
    const original = repo.read("src/tax.js");
    const gate = await heldGate(repo);
    repo.write({ "src/tax.js": "an edit of the old code" });
    const { stderr } = await gate.release();
    expect(repo.read("src/tax.js")).toBe(original);
    expect(savedFiles(repo)).toContain("an edit of the old code");
    expect(stderr).toMatch(/saved in \.superpowers\/local\/saved\/\S+: .*src\/tax\.js/);
  });

  test.skipIf(!CAN_CONFINE)("an edit during a mutant's run is handed back too", async () => {
    const repo = oneTask(shop(), FEATURE);
    const gate = repo.start("gate", "--in-place");
    gate.child.stderr.on(
      "data",
      (text) => text.includes("trying a mutant") && repo.write({ note: "new" }),
    );
    expect([(await gate).code, repo.read("note")]).toEqual([0, "new"]);
  });

  test("files that the user stops ignoring stay where they are", async () => {
    const repo = project();
    const gate = await heldGate(repo);
    repo.write({ ".gitignore": "site/\n" });
    await gate.kill();
    repo.must("status");
    expect([repo.read(".env"), repo.read("data/table")]).toEqual([SECRET, "rows"]);
  });

  test("a file that becomes a folder is saved, with the ignored files in it", async () => {
    const repo = project();
    const gate = await heldGate(repo);
    repo.write({ "README.md": null }).write({ "README.md/a.md": "a", "README.md/.env": "b" });
    const { code, stderr } = await gate.release();
    expect([code, stderr]).toEqual([0, expect.stringMatching(/saved in \S+: .*README\.md/)]);
    expect(repo.run("grep", ["-rhx", "[ab]", ".superpowers/local/saved"]).stdout).toHaveLength(4);
  });

  test("a folder that becomes a link does not lose the files behind that link", async () => {
    const [repo, outside] = [project(), new Scenario(scratchFolder())];
    outside.write({ "tax.js": "mine", "ship.js": "mine too" });
    const [before, original] = [contents(outside.dir), repo.read("src/tax.js")];
    const gate = await heldGate(repo);
    symlinkSync(outside.dir, repo.write({ src: null }).path("src"));
    expect((await gate.release()).code).toBeLessThan(2);
    expect([contents(outside.dir), repo.read("src/tax.js")]).toEqual([before, original]);
  });

  test("every other command refuses, and the gate is not disturbed", async () => {
    const repo = project();
    const gate = await heldGate(repo);
    expectError(repo.sp("gate", "--in-place"), 2, "is running here");
    expectError(repo.sp("status"), 2, "is running here");
    expect((await gate.release()).code).toBe(0);
  });

  test("its own output stays whole in a folder of build output, also through tee", () => {
    const repo = project();
    const line = '"$0" "$1" gate --in-place 2>out/progress | tee out/verdict';
    repo.run("sh", ["-c", line, process.execPath, join(DIST, "sp.cjs")]);
    expect(repo.read("out/progress")).toMatch(/on the new code[\s\S]*on the old code/);
    expect(repo.read("out/verdict")).toContain("Gate passed");
  });
});

describe.skipIf(!posix)("in place", () => {
  test("data that changes during the builds is not taken for their output", () => {
    const config = "gate:\n  build: echo row >> data/table\n";
    const repo = oneTask(shop({ ".gitignore": "data\n" }, config), FIX).write({ "data/table": "" });
    const { stderr } = repo.must("gate", "--in-place");
    // What the build of a confined mutant writes is thrown away.
    const confined = CAN_CONFINE ? stderr.match(/Changed functions/g).length : 0;
    expect(repo.read("data/table")).toBe(
      "row\n".repeat(stderr.match(/Building/g).length - confined),
    );
  });

  test("what a Verify builds goes back, and repeated gates do not pile up copies of it", () => {
    const verify = `${BUILD} && ${FIX.verify}`;
    const repo = oneTask(shop({ ".gitignore": "site\n" }), { ...FIX, verify });
    const before = contents(repo.dir);
    for (const _ of [1, 2]) expectGate(repo, { proofs: ["proven"] }, "--in-place");
    expect(contents(repo.dir)).toEqual(before);
    expect(savedFiles(repo)).toHaveLength(1);
  });

  test("a build may start with git clean", () => {
    const repo = oneTask(shop({}, "gate:\n  build: git clean -fdxq\n"), FEATURE);
    const before = contents(repo.dir);
    expectGate(repo, { proofs: ["proven"] }, "--in-place");
    expect(contents(repo.dir)).toEqual(before);
  });

  test("a test may run sp", () => {
    const args = JSON.stringify([join(DIST, "sp.cjs"), "status"]);
    const code = `(await import("node:child_process")).execFileSync(process.execPath, ${args});`;
    expectGate(oneTask(shop(), withCode(FEATURE, code)), { proofs: ["proven"] }, "--in-place");
  });
});

describe.skipIf(!posix)("after a kill", () => {
  test("git clean does not take the originals", async () => {
    const repo = project();
    await (await heldGate(repo)).kill();
    repo.git("clean", "-fdxq");
    expect(repo.must("status").stderr).toContain("was killed here");
    expect(repo.git("status", "--porcelain")).toBe("");
  });

  test("the branch's files are not put back on another branch", async () => {
    const repo = project();
    await (await heldGate(repo)).kill();
    await new Promise((resolve) => setTimeout(resolve, 300));
    repo.git("switch", "-qf", "main");
    repo.sp("status");
    expect(repo.git("status", "--porcelain")).toBe("");
    expect(repo.read("src/ship.js.map")).toBe("built");
  });

  test("the recovery itself may be killed, again and again", async () => {
    const repo = project();
    const before = contents(repo.dir);
    const gate = await heldGate(repo);
    repo.write({ "README.md": "edited" });
    await gate.kill();
    for (let ms = 0; existsSync(repo.path(".superpowers/local/swap/record.json")); ms += 8) {
      const status = repo.start("status");
      status.child.stderr.once("data", () => setTimeout(() => status.child.kill("SIGKILL"), ms));
      await status;
    }
    expect(contents(repo.dir)).toEqual(before);
    expect(savedFiles(repo)).toContain("edited");
  });

  test("the next command puts everything back, and keeps what the user did since", async () => {
    const repo = project();
    const expected = contents(repo.copy().write({ "README.md": "later", "later.js": "" }).dir);
    await (await heldGate(repo)).kill();
    expect(existsSync(repo.path("src/ship.js.map"))).toBe(false);
    await new Promise((resolve) => setTimeout(resolve, 300));
    repo.write({ "README.md": "later", "later.js": "" });
    const { stderr, stdout } = repo.must("status");
    expect(stderr).toContain("was killed here");
    expect(stdout).not.toContain("src/");
    expect(contents(repo.dir)).toEqual(expected);
  });

  test("stashing the swapped files first loses nothing either", async () => {
    const repo = project();
    const before = contents(repo.dir);
    await (await heldGate(repo)).kill();
    repo.git("stash", "-u");
    expectGate(repo, { proofs: ["proven"] }, "--in-place");
    expect(contents(repo.dir)).toEqual(before);
  });

  // SP_KILLS=100 plays more.
  const count = Number(process.env.SP_KILLS ?? 6);
  test.each([[["--in-place"]], [[]]])(
    "or repeated interrupts at any moment, no file is changed and no secret is left: gate %j",
    { timeout: 60_000 + count * 20_000 },
    async (flags) => {
      const tmp = scratchFolder();
      const repo = project().at(".", { TMPDIR: tmp });
      const before = contents(repo.dir);
      const startedAt = Date.now();
      repo.must("gate", ...flags);
      const moments = fc.noBias(fc.integer({ min: 0, max: Date.now() - startedAt }));
      for (const [index, ms] of fc.sample(moments, { seed: 11, numRuns: count }).entries()) {
        const args = [join(DIST, "sp.cjs"), "gate", ...flags];
        const options = { cwd: repo.dir, env: { ...ENV, ...repo.env }, detached: true };
        const gate = spawn(process.execPath, args, { ...options, stdio: "ignore" });
        const isRunning = () => gate.exitCode === null && gate.signalCode === null;
        await new Promise((resolve) => setTimeout(resolve, ms));
        // As a terminal does, this signals the whole process group.
        while (isRunning()) {
          process.kill(-gate.pid, index % 2 ? "SIGINT" : "SIGKILL");
          await new Promise((resolve) => setTimeout(resolve, 3));
        }
        repo.must("status");
        expect(contents(repo.dir), `stopped after ${ms} ms`).toEqual(before);
        const search = repo.run("grep", ["-rlF", SECRET, tmp, ".superpowers"]);
        expect(search.stdout).toBe("");
      }
    },
  );
});
