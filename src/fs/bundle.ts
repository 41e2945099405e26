import { dirname, join, posix } from "node:path";
import { Refusal } from "../errors.ts";
import { readText } from "./files.ts";

/** The folder of the running sp.cjs: the package's dist/, or a project's copy. This code is bundled into its lib/. */
export const BUNDLE = dirname(import.meta.dirname);

/** The user's linters and formatters will come across a copy. */
const BANNER = [
  "/* eslint-disable */",
  "// @ts-nocheck",
  ...["lint", "assist", "format"].map((tool) => `// biome-ignore-all ${tool}: generated`),
].join("\n");
/** ESLint warns of an `eslint-disable` that hides nothing, so this gives it something to hide. */
const FOOTER = "/* eslint no-empty: 2 */ {}";

/** These entry files and all that they load, with the licences, ready to be copied into a project. */
export function bundleFiles(entries: string[], folder = BUNDLE): Map<string, string> {
  const read = (path: string) => {
    const text = readText(join(folder, path));
    if (text !== undefined) return text;
    throw new Refusal(`${join(folder, path)} is missing; use a whole clone or package of sp`);
  };
  const files = new Map([["LICENSES.txt", read("LICENSES.txt")]]);
  const loaded = new Set(entries);
  for (const path of loaded) {
    const code = read(path);
    files.set(
      path,
      code.startsWith(BANNER) ? code : `${BANNER}\n${code.replace(/^#!.*\n/, "")}\n${FOOTER}\n`,
    );
    for (const [, target = ""] of code.matchAll(/require\(["`](\.\.?\/[^"`]+\.cjs)["`]\)/g)) {
      loaded.add(posix.join(posix.dirname(path), target));
    }
  }
  return files;
}
