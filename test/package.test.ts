import { cpSync, existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { finishedLoans } from "../examples/loans.mjs";
import { DIST, Scenario, scratchFolder } from "../examples/scenario.mjs";
import { shared } from "./support/checks.ts";

const loans = shared(finishedLoans);

test("the demo shows a refusal, an untested function, and a hollow test being blocked", () => {
  const { code, output } = new Scenario(process.cwd()).run(process.execPath, ["examples/demo.mjs"]);
  expect(code, output).toBe(0);
  expect(output).toMatch(/cannot be marked done yet.*proven.*mutants-survived/s);
  expect(output).toMatch(/3 of 4 changed functions.*childFee.*1 thing to review.*3 of 3 changed/s);
});

test.runIf(process.platform !== "win32").each(["npm pack", "a git URL"])(
  "installed from %s with no network, sp gives the same verdicts",
  (from) => {
    const source = Scenario.empty();
    cpSync(join(DIST, ".."), source.dir, { recursive: true });
    const offline = {
      npm_config_offline: "true",
      npm_config_cache: scratchFolder(),
      npm_config_allow_git: "all",
    };
    const user = new Scenario(scratchFolder(), offline).write({ "package.json": "{}" });
    const packed = () =>
      source.path(source.at(".", offline).run("npm", ["pack", "--silent"]).stdout.trim());
    const installed = user.run("npm", [
      "install",
      from === "npm pack" ? packed() : `git+${pathToFileURL(source.commit().dir)}`,
    ]);
    expect(installed.code, installed.output).toBe(0);
    source.write({ ".": null });
    const gate = (scenario) => scenario.run(user.path("node_modules/.bin/sp"), ["gate"]).code;
    expect([gate(loans()), gate(loans().edit("src/fee.js", "20", "30").commit())]).toEqual([0, 1]);
  },
);

test("init copies every bundle that a copy can load, and removes those of version 0.1.0", () => {
  const chunk = [
    "/* eslint-disable */",
    "// @ts-nocheck",
    ...["lint", "assist", "format"].map((tool) => `// biome-ignore-all ${tool}: generated`),
    "exports.a = 1;",
  ].join("\n");
  const project = Scenario.create({
    ".superpowers/bin/lib/dist8.part.cjs": chunk,
    ".superpowers/action/dist/lib/dist8.part.cjs": chunk,
  });
  project.must("init", "--agent", "claude", "--github");
  const scriptsIn = (folder) =>
    readdirSync(folder, { recursive: true })
      .filter((name) => name.endsWith(".cjs"))
      .sort();
  const built = scriptsIn(DIST);
  expect(existsSync(project.path(".superpowers/action"))).toBe(false);
  expect(scriptsIn(project.path(".superpowers/bin"))).toEqual(built);
  // `node --test` runs files with "test" in their names, and a digit marks an unplanned chunk.
  expect(built.filter((name) => /test|\d/.test(name))).toEqual([]);
});

test.runIf(process.platform === "linux")(
  "frequent commands load only the libraries that they need, even while a gate is running",
  () => {
    const temporary = new Scenario(scratchFolder()).write({
      "list.cjs": 'process.on("exit", () => console.log(Object.keys(require.cache).join("\\n")));',
    });
    const owner = `${process.pid}.gate@${statSync("/proc/self/ns/pid").ino}`;
    mkdirSync(temporary.path(`sp-gate-${process.getuid?.()}/${owner}`), { recursive: true });
    const project = Scenario.create({}, "testCommand: test -f a.txt\ntdd: false\n").at(".", {
      TMPDIR: temporary.dir,
      NODE_OPTIONS: `--require ${temporary.path("list.cjs")}`,
    });
    const loadedBy = (...args) =>
      (project.must(...args).stdout.match(/^.*\/lib\/\w+\.cjs$/gm) ?? []).map((file) =>
        basename(file, ".cjs"),
      );
    project.must("quick", "Add a file");
    project.write({ "a.txt": "a" });
    expect(loadedBy("status")).toEqual(["core"]);
    expect(loadedBy("next")).toEqual(["core"]);
    expect(loadedBy("test", 1, "--expect", "pass")).toEqual(["core", "runner"]);
    expect(loadedBy("done", 1)).toEqual(["core", "redaction"]);
    const local = readdirSync(project.path(".superpowers/local"));
    expect(local.filter((name) => name.startsWith("draft"))).toEqual([]);
  },
);
