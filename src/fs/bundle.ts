import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Refusal } from "../errors.ts";
import { filesIn } from "./pending-changes.ts";
import { readText } from "./read.ts";

/** The text of each file, by its path relative to a folder. */
export type FileTexts = Map<string, string>;

/** The folder of the running sp.cjs: the package's dist/, or a project's copy of it. */
const BUNDLE = dirname(import.meta.dirname);
const SKILLS = "skills.json";

/** What the entry files load on demand. test/package.test.ts checks this against the build. */
const LIBRARIES = [
  ...["core", "runner", "redaction", "schemas", "documents", "main"],
  ...["parsers", "globs", "words"],
].map((name) => `lib/${name}.cjs`);

/** Keeps the user's linters and formatters away from a copy in their repository. */
const BANNER = [
  "/* eslint-disable */",
  "// @ts-nocheck",
  ...["lint", "assist", "format"].map((tool) => `// biome-ignore-all ${tool}: generated`),
].join("\n");
/** ESLint warns about an `eslint-disable` that hides nothing. This gives it something to hide. */
const FOOTER = "/* eslint no-empty: 2 */ {}";

/** A project's copy is one folder. In the package, some files are beside dist/. */
function locate(name: string): string {
  const path = [BUNDLE, dirname(BUNDLE)].map((home) => join(home, name)).find(existsSync);
  if (path) return path;
  throw new Refusal(
    "bundle-incomplete",
    `${join(BUNDLE, name)} is missing`,
    "use a whole clone or package of sp",
  );
}

const read = (name: string) => readText(locate(name)) ?? "";

export function ownSkills(): FileTexts {
  if (existsSync(join(BUNDLE, SKILLS))) return new Map(Object.entries(JSON.parse(read(SKILLS))));
  const folder = locate("skills");
  const names = filesIn(folder).filter((name) => name.endsWith(".md"));
  return new Map(
    names.map((name) => [name, readFileSync(join(folder, name), "utf8").replaceAll("\r\n", "\n")]),
  );
}

/** The files of a project's copy of sp: the command, the hooks, the Action and the skills. */
export function ownCopy(): FileTexts {
  const scripts = ["sp.cjs", "hook.cjs", "action.cjs", ...LIBRARIES];
  return new Map([
    ...scripts.map((path) => [path, withBanner(read(path))] as const),
    ["action.yml", read("action.yml").replace("main: dist/", "main: ")],
    ["LICENSES.txt", read("LICENSES.txt")],
    [SKILLS, `${JSON.stringify(Object.fromEntries(ownSkills()), null, 2)}\n`],
  ]);
}

function withBanner(code: string): string {
  return code.startsWith(BANNER) ? code : `${BANNER}\n${code.replace(/^#!.*\n/, "")}\n${FOOTER}\n`;
}
