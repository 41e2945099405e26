// Builds dist/. With --check it builds elsewhere and fails if dist/ differs.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "rolldown";

const root = fileURLToPath(new URL("..", import.meta.url));
const entries = {
  sp: "src/cli/bin.ts",
  action: "src/action/bin.ts",
  "lib/hook-refresh": "src/hooks/refresh.ts",
};

// Loading a file costs as much as parsing 10 KB of it, so the commands of every minute share a few chunks: what is
// needed before git can be started, what they all need, and what they need after an edit.
const groups = [
  { name: "shell", priority: 3, test: /src.cli.main\.ts$|rolldown.runtime/ },
  { name: "core", priority: 2, test: /src.cli.commands.(status|next|show|ready|test|done)\.ts$/ },
  { name: "changes", priority: 1, test: /src.workspace.changes\.ts$/ },
];

/** Leaves an import to be loaded from another entry's file, at the moment when it is asked for. */
const apart = (name, file) => ({
  name: "apart",
  resolveId: (id, importer) => (id === name && importer ? { id: file, external: true } : null),
});

/** CommonJS in chunks: a command pays only for the code that it imports, and never for the ES module loader. */
export async function bundle(dir) {
  rmSync(dir, { recursive: true, force: true });
  const options = {
    cwd: root,
    platform: "node",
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
      entryFileNames: "[name].cjs",
      // Users' repositories hold copies of these, where `node --test` would run a file called test.cjs.
      chunkFileNames: "lib/[name].part.cjs",
    },
  };
  const { output } = await build({
    ...options,
    input: entries,
    output: { ...options.output, codeSplitting: { groups } },
  });
  // The hook is built apart, so that its usual path is one file and shares no chunk.
  await build({
    ...options,
    input: { hook: "src/hooks/bin.ts" },
    plugins: [apart("./refresh.ts", "./lib/hook-refresh.cjs")],
  });
  chmodSync(join(dir, "sp.cjs"), 0o755);
  writeFileSync(
    join(dir, "LICENSES.txt"),
    licences(output.flatMap((chunk) => chunk.moduleIds ?? [])),
  );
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
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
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
