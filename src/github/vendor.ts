import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { UsageError } from "../errors.ts";
import { BUNDLE, bundleFiles } from "../fs/bundle.ts";
import { readText } from "../fs/files.ts";
import { HOME } from "../fs/layout.ts";

export const VENDORED = `${HOME}/action`;

/** Replaces the repository's copy of the Action with this sp's: only the files that the Action loads. */
export function vendorAction(root: string): void {
  const manifest = readText(join(BUNDLE, "../action.yml"));
  if (manifest === undefined) {
    throw new UsageError(
      "this copy of sp has no Action; run the installed sp, or pass `--action owner/repo@ref`",
    );
  }
  const files: [string, string][] = [
    ["action.yml", manifest],
    // Many projects ignore every folder called dist or lib.
    [".gitignore", "!*\n"],
    [".gitattributes", "dist/** linguist-generated\n"],
    ...[...bundleFiles(["action.cjs"])].map(([path, code]): [string, string] => [
      `dist/${path}`,
      code,
    ]),
  ];
  rmSync(join(root, VENDORED, "dist"), { recursive: true, force: true });
  for (const [path, content] of files) {
    const file = join(root, VENDORED, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
  }
}
