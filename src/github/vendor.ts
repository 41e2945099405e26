import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { fileURLToPath } from "node:url";
import { UsageError } from "../errors.ts";
import { readText } from "../project/files.ts";
import { HOME } from "../project/layout.ts";

export const VENDORED = `${HOME}/action`;

/** The user's linters and formatters will come across these files. */
const BANNER = [
  "/* eslint-disable */",
  "// @ts-nocheck",
  ...["lint", "assist", "format"].map((tool) => `// biome-ignore-all ${tool}: generated`),
].join("\n");

/** Replaces the repository's copy of the Action with this sp's: only the files that the Action loads. */
export function vendorAction(root: string): void {
  const files = new Map([
    ["action.yml", shipped("action.yml")],
    ["dist/LICENSES.txt", shipped("dist/LICENSES.txt")],
    // Many projects ignore every folder called dist or lib.
    [".gitignore", "!*\n"],
    [".gitattributes", "dist/** linguist-generated\n"],
  ]);
  const loaded = new Set(["dist/action.cjs"]);
  for (const path of loaded) {
    const code = shipped(path);
    files.set(path, `${BANNER}\n${code}`);
    for (const [, target = ""] of code.matchAll(/require\(["`](\.\.?\/[^"`]+\.cjs)["`]\)/g)) {
      loaded.add(posix.join(posix.dirname(path), target));
    }
  }
  rmSync(join(root, VENDORED, "dist"), { recursive: true, force: true });
  for (const [path, content] of files) {
    const file = join(root, VENDORED, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
  }
}

function shipped(path: string): string {
  // This code is bundled into dist/lib.
  const content = readText(fileURLToPath(new URL(`../../${path}`, import.meta.url)));
  if (content !== undefined) return content;
  throw new UsageError(`this copy of sp has no ${path}; run the installed sp, or pass \`--action owner/repo@ref\``);
}
