import { chmodSync, existsSync, readdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { CAN_CONFINE, DIST, ENV, Scenario, scratchFolder } from "../../examples/scenario.mjs";
import { expectError, shared } from "../support/checks.ts";
import { testWith } from "../support/toolchains.ts";
import {
  contents,
  expectGate,
  FEATURE,
  FIX,
  oneTask,
  posix,
  shop,
  start,
  withCode,
} from "./shop.ts";

/** Runs sp with exactly these arguments, where a scenario might add `--unconfined`. */
const sp = (repo, ...args) => repo.run(process.execPath, [join(DIST, "sp.cjs"), ...args]);

/** An environment in which the system's tools for confinement fail, as they do in a container. */
const NO_CONFINEMENT = shared(() => {
  const bin = new Scenario(scratchFolder()).write({ unshare: "exit 1\n", bwrap: "exit 1\n" });
  for (const name of ["unshare", "bwrap"]) chmodSync(bin.path(name), 0o755);
  return bin;
});
const unconfinable = (repo, env = {}) =>
  repo.at(".", { PATH: NO_CONFINEMENT().dir + delimiter + ENV.PATH, ...env });
const linux = process.platform === "linux";

/** On any mutant, its test overwrites and deletes files in each folder that VICTIMS lists. */
const destructive = shared(() => {
  const code = `test("does harm", () => {
  if (ship(10) === 6 && ship(50) === 0) return;
  for (const folder of process.env.VICTIMS.split(":")) {
    try { fs.writeFileSync(folder + "/new", ""); fs.rmSync(folder + "/mine"); } catch {}
  }
});`;
  return oneTask(shop({ ".gitignore": "node_modules\n" }), withCode(FEATURE, code));
});
const victim = () => new Scenario(scratchFolder()).write({ mine: "the only copy" });

describe.skipIf(!CAN_CONFINE)("a confined mutant", () => {
  test.each([[[]], [["--in-place"]]])("changes nothing outside the checkout: gate %j", (flags) => {
    const repo = destructive().write({ "node_modules/dep/mine": "installed" });
    const [home, elsewhere] = [victim(), victim()];
    const folders = [home.dir, elsewhere.dir, "node_modules/dep", repo.path("node_modules/dep")];
    const env = { HOME: home.dir, VICTIMS: folders.join(":") };
    expectGate(repo.at(".", env), { proofs: ["proven"] }, ...flags);
    for (const folder of [home.dir, elsewhere.dir, repo.path("node_modules/dep")]) {
      expect(readdirSync(folder)).toEqual(["mine"]);
    }
  });

  test("in place, does not change the checkout's ignored files either", () => {
    const repo = destructive().write({ ".git/info/exclude": "data\n", "data/mine": "rows" });
    expectGate(repo.at(".", { VICTIMS: "data" }), { proofs: ["proven"] }, "--in-place");
    expect(readdirSync(repo.path("data"))).toEqual(["mine"]);
  });

  test("does not get the next mutant killed by damaging a dependency", () => {
    const code = `test("has its dependency", () => {
  assert.ok(fs.existsSync("node_modules/dep/mine"));
  if (ship(10) !== 6) fs.rmSync("node_modules/dep/mine");
});`;
    const repo = shop({ ".gitignore": "node_modules\n" }).write({ "node_modules/dep/mine": "" });
    oneTask(repo, withCode({ ...FEATURE, tests: { "test/ship.test.js": HOLLOW_TEST } }, code));
    expectGate(repo, { blocks: ["mutants-survived"], proofs: ["failed"] });
  });

  test("would have done harm with --unconfined", () => {
    const home = victim();
    expectGate(
      destructive().at(".", { VICTIMS: home.dir }),
      { proofs: ["proven"] },
      "--unconfined",
    );
    expect(readdirSync(home.dir)).toEqual(["new"]);
  });

  test("can use its home and temporary folders, and has the user's own id", () => {
    const code = `test("as usual", () => {
  for (const folder of [process.env.HOME, "/tmp"]) fs.rmdirSync(fs.mkdtempSync(folder + "/x"));
  assert.equal(process.getuid(), ${process.getuid?.()});
});`;
    const hollow = { ...FEATURE, tests: { "test/ship.test.js": HOLLOW_TEST } };
    const repo = oneTask(shop().at(".", { HOME: scratchFolder() }), withCode(hollow, code));
    expectGate(repo, { blocks: ["mutants-survived"], proofs: ["failed"] });
  });

  test("is not taken as killed when the confinement is what fails the test", () => {
    // A rename between two mounts fails, and the checkout is a mount of its own.
    const code = `test("moves a file", () => {
  fs.writeFileSync("moved", "");
  assert.doesNotThrow(() => fs.renameSync("moved", process.env.HOME + "/moved"));
});`;
    const hollow = { ...FEATURE, tests: { "test/ship.test.js": HOLLOW_TEST } };
    const env = { HOME: scratchFolder(), TMPDIR: scratchFolder() };
    const repo = oneTask(shop().at(".", env), withCode(hollow, code));
    const { findings } = expectGate(repo, { warnings: ["not-checked"], proofs: ["weak"] });
    expect(findings[0].message).toContain("its tests fail when they may write only inside");
    expectGate(repo.at(".", { CI: "true" }), { blocks: ["mutants-survived"], proofs: ["failed"] });
  });
});

const HOLLOW_TEST = FEATURE.tests["test/ship.test.js"].replace(
  /assert\.deepEqual\(.*\)/,
  "ship(10)",
);

describe.skipIf(!linux)("with no confinement to be had", () => {
  test("mutants are left to CI, and honest work still closes and passes", () => {
    const home = victim();
    const repo = unconfinable(start(shop(), FEATURE.verify), { VICTIMS: home.dir });
    repo.write({ "test/ship.test.js": destructive().read("test/ship.test.js"), ...FEATURE.source });
    const proof = sp(repo, "prove", "1");
    expect([proof.code, proof.stdout]).toEqual([0, expect.stringContaining("left to CI")]);
    repo.must("test", 1, "--expect", "pass");
    repo.must("done", 1);
    const gate = sp(repo.finish(), "gate");
    expect([gate.code, gate.stdout]).toEqual([0, expect.stringContaining("CI will run them")]);
    expect(readdirSync(home.dir)).toEqual(["mine"]);
  });

  test.each([
    [{ CI: "true" }, "proven"],
    [{ CI: "false" }, "weak"],
    [{ SANDBOX_RUNTIME: "1" }, "weak"],
  ])("with %j the proof is %s", (env, proof) => {
    const home = victim();
    const repo = unconfinable(destructive(), { ...env, HOME: home.dir, VICTIMS: home.dir });
    expect(JSON.parse(sp(repo, "gate", "--json").stdout).tasks[0].proof).toBe(proof);
  });
});

describe.skipIf(!posix).each([
  ["with overlays", (repo) => repo],
  ["without them", unconfinable],
])("a copy, %s,", (_, on) => {
  test("does not write through to node_modules, or to a folder behind a link", () => {
    const generate = `for (const folder of ["node_modules/.client", "node_modules/dep", "site"]) {
  fs.writeFileSync(folder + "/tax", String(tax(-8)));
}`;
    const repo = shop({ ".gitignore": "node_modules\nsite\n" });
    const outside = scratchFolder();
    repo.write({ "node_modules/.client/tax": "", "node_modules/.store/dep/tax": "" });
    symlinkSync(".store/dep", repo.path("node_modules/dep"));
    symlinkSync(outside, repo.path("site"));
    oneTask(repo, withCode(FIX, generate));
    const before = [contents(repo.dir), contents(outside)];
    expectGate(on(repo), { proofs: ["proven"] });
    expect([contents(repo.dir), contents(outside)]).toEqual(before);
  });

  testWith("python").each(["inside", "outside"])("installs into no environment %s it", (where) => {
    const repo = shop({ ".gitignore": ".venv\n" }, "gate:\n  build: fake-pip\n");
    const venv = where === "inside" ? repo.path(".venv") : join(scratchFolder(), "venv");
    repo.run("python3", ["-m", "venv", "--without-pip", venv]);
    const script = 'import shutil, sys\nshutil.copy("src/tax.js", sys.prefix)\n';
    new Scenario(venv).write({ "bin/fake-pip": `#!${venv}/bin/python3\n${script}` });
    chmodSync(join(venv, "bin/fake-pip"), 0o755);
    const { dir, env } = on(oneTask(repo, FIX));
    const PATH = join(venv, "bin") + delimiter + (env.PATH ?? ENV.PATH);
    expectGate(new Scenario(dir, { PATH, VIRTUAL_ENV: venv }), { proofs: ["proven"] });
    expect(existsSync(join(venv, "tax.js"))).toBe(false);
  });
});

test.skipIf(!posix)("a build that installs elsewhere is left with the branch's code there", () => {
  const prefix = new Scenario(scratchFolder());
  const repo = oneTask(shop({}, `gate:\n  build: install src/tax.js ${prefix.dir}\n`), FIX);
  expectGate(repo, { proofs: ["proven"] });
  expect(prefix.read("tax.js")).toBe(FIX.source["src/tax.js"]);
});

test.skipIf(!posix)("a read-only folder that a test leaves does not stop an ordinary user", () => {
  const code = `fs.mkdirSync("left/deep", { recursive: true });
if (!fs.existsSync("left/deep/file")) fs.writeFileSync("left/deep/file", "");
if (process.env.LOCK) fs.chmodSync("left/deep", 0o555);`;
  const tmp = scratchFolder();
  const repo = oneTask(shop({ ".gitignore": "left\n" }), withCode(FIX, code)).write({ left: null });
  // Root is not held back by modes, so it gives up that privilege for this run.
  const asUser = process.getuid() === 0 && linux ? ["setpriv", "--bounding-set=-all"] : ["env"];
  const [program, ...args] = [...asUser, process.execPath, join(DIST, "sp.cjs"), "gate"];
  const gate = repo.at(".", { TMPDIR: tmp, LOCK: "1" }).run(program, args);
  expect([gate.code, readdirSync(tmp)], gate.output).toEqual([0, []]);
});

test.skipIf(!posix)("a temporary folder that is missing is refused with the remedy", () => {
  const repo = destructive().at(".", { TMPDIR: join(scratchFolder(), "none") });
  expectError(repo.sp("gate"), 2, "temporary folder", "set TMPDIR");
});
