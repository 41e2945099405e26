// Builds dist/. With --check it builds elsewhere and fails if dist/ differs.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "rolldown";

const root = fileURLToPath(new URL("..", import.meta.url));

/** The commands and hooks that an agent runs every minute. They are in lib/core.cjs. */
const CORE = /src.(cli.(main|commands.(status|next))|hooks.compute-answer)\.ts$/;

/**
 * The other libraries are loaded on demand, so that a command parses little more code than it
 * needs. A module goes, with all that it imports, into the first library that takes it.
 */
const LIBRARIES = {
  // Fingerprints changed files, after an edit or a commit.
  diff: (id) => id.endsWith("src/workspace/changes.ts"),
  // Runs a user's command, and reads and redacts its output.
  runner: (id, uses) =>
    /src\/(cli\/commands\/test\.ts$|runner\/|redaction\/)/.test(id) && !uses(/htmlparser2/),
  // Every other command.
  main: (_, uses) => !uses(/@lezer|@octokit/),
  // The grammars that proof parses source code with.
  parsers: (_, uses) => !uses(/@octokit/),
  // The client for `sp gate --pr`.
  github: () => true,
};

/** Makes hook.cjs load the rest of sp from lib/, so that a cached answer needs one small file. */
const hookAnswers = {
  name: "hook-answers",
  resolveId: (id) =>
    id === "./compute-answer.ts" ? { id: "./lib/hooks.cjs", external: true } : null,
};

/** Keeps the word list in a file of its own, which redaction loads at first use. */
const wordList = {
  name: "word-list",
  resolveId: (id) => (id === "./english-words.cjs" ? { id, external: true } : null),
};

/** Builds CommonJS, because starting Node's ES module loader would slow every command. */
export async function bundle(dir) {
  rmSync(dir, { recursive: true, force: true });
  const groups = Object.entries(LIBRARIES).map(([name, takes], index, all) => ({
    debugName: name,
    priority: all.length - index,
    name(id, graph) {
      const path = id.replaceAll("\\", "/");
      const uses = (pattern) => importsAny(graph, id, pattern);
      return !path.endsWith("src/cli/bin.ts") && takes(path, uses) ? name : null;
    },
  }));
  groups.push({ name: "core", priority: groups.length + 1, test: CORE });
  const builds = [
    await buildEntry(
      dir,
      { sp: "src/cli/bin.ts", "lib/hooks": "src/hooks/compute-answer.ts" },
      { groups },
      [wordList],
    ),
    await buildEntry(dir, { "lib/english-words": "src/redaction/english-words.cjs" }, false),
    await buildEntry(dir, { action: "src/action/bin.ts" }, false),
    await buildEntry(dir, { hook: "src/hooks/bin.ts" }, false, [hookAnswers]),
  ];
  chmodSync(join(dir, "sp.cjs"), 0o755);
  const moduleIds = builds.flatMap(({ output }) => output.flatMap((file) => file.moduleIds ?? []));
  writeFileSync(join(dir, "LICENSES.txt"), licences(moduleIds));
}

function buildEntry(dir, input, codeSplitting, plugins = []) {
  return build({
    cwd: root,
    input,
    plugins,
    platform: "node",
    checks: { ineffectiveDynamicImport: false },
    resolve: { mainFields: ["module", "main"] },
    transform: {
      target: "node20",
      define: { "process.env.SP_BUILD": JSON.stringify(sourceHash()) },
    },
    output: {
      dir,
      format: "cjs",
      strict: true,
      minify: true,
      dynamicImportInCjs: false,
      codeSplitting,
      // Users commit copies of these files, so none may have a name that `node --test` would run.
      entryFileNames: "[name].cjs",
      chunkFileNames: "lib/[name].cjs",
    },
  });
}

/** Whether a module, or one that it imports statically at any depth, matches the pattern. */
function importsAny(graph, id, pattern) {
  const reached = new Set([id]);
  for (const module of reached) {
    if (pattern.test(module.replace(root, ""))) return true;
    for (const imported of graph.getModuleInfo(module)?.importedIds ?? []) reached.add(imported);
  }
  return false;
}

function sourceHash() {
  const hash = createHash("sha256");
  const files = readdirSync(join(root, "src"), { recursive: true }).map((path) =>
    path.replaceAll("\\", "/"),
  );
  for (const path of files.filter((name) => name.endsWith(".ts")).sort())
    hash.update(readFileSync(join(root, "src", path)));
  return hash.digest("hex").slice(0, 12);
}

function licences(moduleIds) {
  const packages = new Map();
  for (const id of moduleIds) {
    const found = /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(id.replaceAll("\\", "/"));
    if (found) packages.set(found[0], found[1]);
  }
  const notices = [...packages].map(([folder, name]) => {
    const file = readdirSync(folder).find((entry) => /^(licen[cs]e|copyright)/i.test(entry));
    const text = readFileSync(join(folder, file ?? "package.json"), "utf8");
    return `${name}\n\n${file ? text.replaceAll("\r", "").trim() : JSON.parse(text).license}\n`;
  });
  return [...new Set(notices)].sort().join("\n---\n\n");
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  if (process.argv.includes("--check")) {
    const fresh = mkdtempSync(join(tmpdir(), "sp-dist-"));
    await bundle(fresh);
    const diff = spawnSync(
      "git",
      ["-c", "core.fileMode=false", "diff", "--no-index", "--stat", "dist", fresh],
      {
        cwd: root,
        stdio: "inherit",
      },
    );
    rmSync(fresh, { recursive: true });
    if (diff.status !== 0) {
      console.error("dist/ is not built from this source; run `npm run bundle` and commit it");
      process.exitCode = 1;
    }
  } else {
    await bundle(join(root, "dist"));
  }
}
