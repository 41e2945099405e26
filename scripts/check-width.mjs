// Fails if a line is over 100 columns. The formatter wraps code, but not strings, comments or
// Markdown.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const MAX_COLUMNS = 100;
const CHECKED = /\.(ts|mjs|cjs|js|md|yml|sh)$|^(bin|\.ci)\//;
const GENERATED = /^(dist|test\/fixtures)\/|\/__snapshots__\//;

/** A Markdown table row cannot be wrapped, and neither can a URL. */
function isTooWide(line, path) {
  if (path.endsWith(".md") && /^\s*\|/.test(line)) return false;
  return [...line.replace(/https?:\/\/[^\s)"'`>]+/g, "")].length > MAX_COLUMNS;
}

const listFiles = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
const tooWide = execFileSync("git", listFiles, { encoding: "utf8" })
  .split("\0")
  .filter((path) => CHECKED.test(path) && !GENERATED.test(path) && existsSync(path))
  .flatMap((path) =>
    readFileSync(path, "utf8")
      .split(/\r?\n/)
      .flatMap((line, index) => (isTooWide(line, path) ? `${path}:${index + 1}` : [])),
  );

for (const place of tooWide) console.error(`${place}: over ${MAX_COLUMNS} columns; wrap the line`);
process.exitCode = tooWide.length > 0 ? 1 : 0;
