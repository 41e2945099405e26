import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { readText } from "../fs/files.ts";
import { HOME } from "../fs/layout.ts";
import { COPY, hostOf } from "./hosts.ts";
import { rewrite, type Site } from "./installation.ts";
import { type Marks, withBlock, withoutBlock } from "./marked-block.ts";
import { RECEIPT } from "./receipt.ts";

const MARKS: Marks = ["# sp:begin", "# sp:end"];
const PRETTIER = ".prettierignore";

/** Keeps what the installed hosts have in git's sight, and out of Prettier's. */
export function setIgnores(site: Site): void {
  const { draft, receipt } = site;
  const set = (file: string, lines: string[]) =>
    rewrite(site, file, (text) =>
      lines.length > 0
        ? withBlock(text, MARKS, lines.join("\n"), file)
        : withoutBlock(text, MARKS, file),
    );
  const copied = receipt.hosts.some((name) => hostOf(name).hooks) ? [RECEIPT, `${COPY}/`] : [];
  // Many projects ignore every folder called bin or lib.
  const kept = copied.length > 0 ? [...copied, `${COPY}/**`] : [];
  set(
    `${HOME}/.gitignore`,
    kept.map((path) => `!${path.slice(HOME.length)}`),
  );

  // Prettier has no comment that turns it off for a file, so `prettier --check` would start to fail.
  const manifest = readText(join(draft.root, "package.json"));
  if (!existsSync(join(draft.root, PRETTIER)) && !manifest?.includes('"prettier"')) return;
  const skills = new Set(Object.keys(receipt.skills).map((path) => `${posix.dirname(path)}/`));
  set(PRETTIER, [...copied, ...[...skills].sort()]);
}
