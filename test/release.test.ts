import { resolve } from "node:path";
import { expect, test } from "vitest";
import { Scenario, scratchFolder } from "../examples/scenario.mjs";

const MANIFEST = '{ "version": "1.2.0" }';
const CHANGES = "## 1.2.0 (2030-01-01)\n\n### Added\n\n- Fees\n\n## 1.1.0\n\n- Loans\n";

function releaseNotes(tag, files) {
  const project = new Scenario(scratchFolder()).write({
    "package.json": MANIFEST,
    "package-lock.json": MANIFEST,
    ".claude-plugin/plugin.json": MANIFEST,
    "CHANGELOG.md": `# Changelog\n\n${CHANGES}`,
    ...files,
  });
  return project.run(process.execPath, [resolve("scripts/release-notes.mjs"), tag]);
}

test("a release's notes are its section of the changelog", () => {
  expect(releaseNotes("v1.2.0")).toMatchObject({ code: 0, stdout: "### Added\n\n- Fees\n" });
});

test.each([
  ["1.2", {}, "usage"],
  ["v1.3.0", {}, "package.json has version 1.2.0"],
  ["v1.2.0", { ".claude-plugin/plugin.json": '{ "version": "1.1.0" }' }, "plugin.json has"],
  ["v1.2.0", { "CHANGELOG.md": `## Unreleased\n\n- More\n\n${CHANGES}` }, "CHANGELOG.md must"],
  ["v1.2.0", { "CHANGELOG.md": "## 1.2.0\n" }, "CHANGELOG.md must"],
])("the release %s is stopped with %j", (tag, files, message) => {
  expect(releaseNotes(tag, files)).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});
