// Prints the changelog's section for a version tag, after checking that the tag, the package, the
// plugin and the changelog all name the same version.
import { readFileSync } from "node:fs";

const MANIFESTS = ["package.json", "package-lock.json", ".claude-plugin/plugin.json"];

function fail(...problems) {
  console.error(problems.join("\n"));
  process.exit(1);
}

const version = /^v(\d+\.\d+\.\d+(-[\w.]+)?)$/.exec(process.argv[2] ?? "")?.[1];
if (!version) fail("usage: node scripts/release-notes.mjs v<major>.<minor>.<patch>");

const problems = MANIFESTS.flatMap((file) => {
  const found = JSON.parse(readFileSync(file, "utf8")).version;
  return found === version ? [] : `${file} has version ${found}; set it to ${version}`;
});

// A heading may have more after the version, such as a date.
const [heading, ...lines] =
  readFileSync("CHANGELOG.md", "utf8").split(/^## /m)[1]?.split("\n") ?? [];
const notes = lines.join("\n").trim();
if (heading?.split(/\s/)[0] !== version || notes === "") {
  problems.push(`CHANGELOG.md must start with a section "## ${version}" that lists the changes`);
}

if (problems.length > 0) fail(...problems);
console.log(notes);
