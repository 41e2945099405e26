import { dirname, join } from "node:path";
import { Refusal } from "../errors.ts";
import { readText } from "./read.ts";

/** The folder of the running sp.cjs: the package's dist/, or a project's copy of it. */
export const BUNDLE = dirname(import.meta.dirname);

/** What sp.cjs and hook.cjs load on demand. test/package.test.ts checks this against the build. */
const LIBRARIES = [
  ...["core", "runner", "redaction", "schemas", "documents", "main"],
  ...["parsers", "globs", "words", "rolldown-runtime"],
].map((name) => `lib/${name}.cjs`);

/** Keeps the user's linters and formatters away from a copy in their repository. */
const BANNER = [
  "/* eslint-disable */",
  "// @ts-nocheck",
  ...["lint", "assist", "format"].map((tool) => `// biome-ignore-all ${tool}: generated`),
].join("\n");
/** ESLint warns about an `eslint-disable` that hides nothing. This gives it something to hide. */
const FOOTER = "/* eslint no-empty: 2 */ {}";

/** These entry files, their libraries and the licences, ready to be copied into a project. */
export function bundleFiles(entries: string[]): Map<string, string> {
  const read = (path: string) => {
    const text = readText(join(BUNDLE, path));
    if (text !== undefined) return text;
    throw new Refusal(
      "bundle-incomplete",
      `${join(BUNDLE, path)} is missing`,
      "use a whole clone or package of sp",
    );
  };
  const needsLibraries = entries.some((entry) => entry !== "action.cjs");
  const scripts = [...entries, ...(needsLibraries ? LIBRARIES : [])];
  return new Map([
    ["LICENSES.txt", read("LICENSES.txt")],
    ...scripts.map((path) => [path, withBanner(read(path))] as const),
  ]);
}

function withBanner(code: string): string {
  return code.startsWith(BANNER) ? code : `${BANNER}\n${code.replace(/^#!.*\n/, "")}\n${FOOTER}\n`;
}
