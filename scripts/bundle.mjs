// Builds dist/. With --check it builds elsewhere and fails if dist/ differs.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "rolldown";
import { shrink } from "./shrink.mjs";
import { trimExeca } from "./trim-execa.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));

const commands = (...names) => names.map((name) => `src/cli/commands/${name}.ts`);

/**
 * The files in dist/lib, each with the modules that it starts from. A module goes, with all that it
 * imports, into the first library that names it, so a command parses little more than it needs.
 */
const LIBRARIES = {
  core: [
    ...["src/cli/main.ts", "src/hooks/", ...commands("status", "next", "show", "ready", "test")],
    // The next two libraries share this, and neither may load the other.
    "src/runner/patterns.ts",
  ],
  runner: ["src/cli/running.ts"],
  redaction: ["src/redaction/", ...commands("done", "diff")],
  schemas: [
    ...["src/workspace/store/read-events.ts", "src/cli/review-flags.ts"],
    ...commands("review", "rule", "reopen", "why"),
  ],
  documents: [
    ...["src/config/parse.ts", "src/workspace/plan-drift.ts"],
    ...commands("config", "check", "start", "quick", "sync", "log"),
  ],
  parsers: ["node_modules/@lezer/"],
  main: [""],
};

/** These stay in the entry file that uses them. */
const ENTRY_ONLY = /\/bin\.ts$|\/src\/action\/|node_modules\/(@actions|tunnel)\/|^\0undici/;

/** Builds CommonJS, because starting Node's ES module loader would slow every command. */
export async function bundle(dir) {
  rmSync(dir, { recursive: true, force: true });
  const groups = Object.entries(LIBRARIES).map(([name, paths], index, all) => ({
    name,
    priority: all.length - index,
    test(id) {
      const path = id.replaceAll("\\", "/");
      return !ENTRY_ONLY.test(path) && paths.some((part) => path.includes(part));
    },
  }));
  const cli = {
    sp: "src/cli/bin.ts",
    action: "src/action/bin.ts",
    "lib/core": "src/hooks/compute-answer.ts",
  };
  // The source loads these with `require` on first use, which rolldown cannot split off by itself.
  const onFirstUse = { picomatch: "./globs.cjs", "./english-words.cjs": "./words.cjs" };
  const builds = [
    await buildEntry(dir, cli, { groups }, onFirstUse),
    await buildEntry(dir, { "lib/globs": "picomatch" }),
    await buildEntry(dir, { "lib/words": "src/redaction/english-words.cjs" }),
    // The hook is built apart, so that a cached answer needs only one small file.
    await buildEntry(dir, { hook: "src/hooks/bin.ts" }, false, {
      "./compute-answer.ts": "./lib/core.cjs",
    }),
  ];
  chmodSync(join(dir, "sp.cjs"), 0o755);
  const moduleIds = builds.flatMap(({ output }) => output.flatMap((file) => file.moduleIds ?? []));
  writeFileSync(join(dir, "LICENSES.txt"), licences(moduleIds));
}

/** `externals` maps an import to the built file that is loaded in its place. */
function buildEntry(dir, input, codeSplitting = false, externals = {}) {
  const resolveId = (id) =>
    Object.hasOwn(externals, id) ? { id: externals[id], external: true } : null;
  return build({
    cwd: root,
    input,
    plugins: [{ name: "externals", resolveId }, trimExeca, shrink],
    platform: "node",
    // This lets the hooks' entry be the core library itself.
    preserveEntrySignatures: "allow-extension",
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
      // Node decodes and parses a file faster if it is all ASCII.
      charset: "ascii",
      dynamicImportInCjs: false,
      codeSplitting,
      // Users commit copies of these files, so none may have a name that `node --test` would run.
      entryFileNames: "[name].cjs",
      chunkFileNames: "lib/[name].cjs",
    },
  });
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
  // Packages whose licences differ only in the copyright line share one copy of the terms.
  const holders = new Map();
  for (const [folder, name] of packages) {
    const file = readdirSync(folder).find((entry) => /^(licen[cs]e|copyright)/i.test(entry));
    const text = readFileSync(join(folder, file ?? "package.json"), "utf8").replaceAll("\r", "");
    const whole = file ? text : JSON.parse(text).license;
    const start = Math.max(0, whole.search(/^Permission is hereby granted/m));
    const terms = whole.slice(start).trim();
    const key = terms.replace(/\W+/g, " ");
    const group = holders.get(key) ?? { terms, names: new Set() };
    group.names.add(`${name}\n${whole.slice(0, start).replace(/\n\s+/g, "\n")}`.trim());
    holders.set(key, group);
  }
  const notices = [...holders.values()].map(
    ({ terms, names }) => `${[...names].sort().join("\n\n")}\n\n${terms}\n`,
  );
  return notices.sort().join("\n---\n\n");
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
