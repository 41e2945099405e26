import { posix } from "node:path";
import { PRETTIER_IGNORE, readsPrettierIgnore } from "../fs/formatters.ts";
import { COPY, HOME } from "../fs/layout.ts";
import { hostOf } from "./hosts.ts";
import { editBlock, type Installation } from "./installation.ts";
import type { Markers } from "./marked-block.ts";
import { RECEIPT } from "./receipt.ts";

const MARKERS: Markers = ["# sp:begin", "# sp:end"];

/** Makes sure that git commits the installed hosts' files, and that Prettier leaves them alone. */
export function updateIgnoreFiles(installation: Installation): void {
  const { changes, receipt } = installation;
  const hasCopy = receipt.hosts.some((name) => hostOf(name).hooks);
  const copied = hasCopy ? [RECEIPT, `${COPY}/`] : [];
  // Many projects ignore every folder called bin or lib.
  const committed = hasCopy ? [...copied, `${COPY}/**`] : [];
  const exceptions = committed.map((path) => `!${path.slice(HOME.length)}`);
  editBlock(installation, `${HOME}/.gitignore`, MARKERS, exceptions.join("\n"));

  if (!readsPrettierIgnore(changes.root)) return;
  const skills = new Set(Object.keys(receipt.skills).map((path) => `${posix.dirname(path)}/`));
  const settings = receipt.hosts
    .flatMap((name) => hostOf(name).hooks?.file ?? [])
    .filter((file) => receipt.created.includes(file));
  const paths = [...copied, ...[...skills, ...settings].sort()];
  editBlock(installation, PRETTIER_IGNORE, MARKERS, paths.join("\n"));
}
