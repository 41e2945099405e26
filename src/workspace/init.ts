import { join } from "node:path";
import { detectTestFilesCommand } from "../config/detect.ts";
import { setSetting, TEMPLATE } from "../config/edit.ts";
import { parseConfig } from "../config/parse.ts";
import { messageOf } from "../errors.ts";
import { CONFIG, HOME } from "../fs/layout.ts";
import type { PendingChanges } from "../fs/pending-changes.ts";
import { readText } from "../fs/read.ts";
import { findRepo } from "../git/repo.ts";
import { PRESETS, type Preset } from "../model/config.ts";
import type { AfterSave, DetectedSuite } from "../model/setup.ts";
import { bulleted } from "../text.ts";
import { ignoreProblem } from "./ignored.ts";

const JSON_CONFIG = `${HOME}/config.json`;
const ATTRIBUTES = [
  "ledger/*/events.jsonl merge=union linguist-generated",
  "ledger/*/report.md merge=union",
  "ledger/** linguist-generated",
  "bin/** linguist-generated -diff -text",
];
const COMMITTED_FILES = ["!config.yml", "!.gitattributes", "!.ignore", "!ledger/", "!ledger/**"];

/** Plans the config and the git settings that every project needs. Existing settings are kept. */
export function initProject(
  changes: PendingChanges,
  detected: DetectedSuite,
  { preset, enforce }: { preset?: Preset; enforce?: "on" | "off" },
): AfterSave {
  const existing = changes.read(CONFIG);
  const imported = existing === undefined ? importJsonConfig(changes.root) : undefined;
  let text = existing ?? imported?.text ?? TEMPLATE;
  const configured = parseConfig(text);
  const testCommand = configured.testCommand ?? detected.testCommand;
  const isDetected = configured.testCommand === null && testCommand !== null;
  const build = configured.gate.build === null && detected.build;
  const testFilesCommand =
    testCommand &&
    !configured.testFilesCommand &&
    detectTestFilesCommand(changes.root, testCommand);
  const needsReports =
    testCommand === detected.testCommand &&
    detected.testReports.length > 0 &&
    configured.testReports.length === 0;
  const reports = needsReports && JSON.stringify(detected.testReports);
  const settings = {
    ...(isDetected && { testCommand }),
    ...(isDetected && build && { "gate.build": build }),
    // An older copy of the Action may still read an existing config, and would refuse these keys.
    ...(existing === undefined && testFilesCommand && { testFilesCommand }),
    ...(existing === undefined && reports && { testReports: reports }),
    // An existing config keeps its rules, unless a preset is asked for.
    ...(preset && configured.gate.rules["no-ledger"] && { "gate.rules.no-ledger": "block" }),
    ...((preset || existing === undefined) && PRESETS[preset ?? "team"]),
    ...(enforce && { enforce }),
  };
  for (const [key, value] of Object.entries(settings)) text = setSetting(text, key, value);
  changes.write(CONFIG, text);
  changes.addLines(`${HOME}/.gitattributes`, ATTRIBUTES);
  // Search tools such as ripgrep and fd read this file, and git does not.
  changes.addLines(`${HOME}/.ignore`, ["ledger/", "bin/"]);
  // Other tools keep their own files in this folder, behind a .gitignore that hides all of it.
  if (/^\*\s*$/m.test(changes.read(`${HOME}/.gitignore`) ?? "")) {
    changes.addLines(`${HOME}/.gitignore`, COMMITTED_FILES);
  }

  return (output) => {
    const { say, warn } = output;
    imported?.report(output);
    if (existing === undefined) say(`Wrote ${CONFIG}. Commit the ${HOME} folder.`);
    else say(`${text === existing ? "Kept" : "Updated"} ${CONFIG}.`);
    if (testCommand) say(`The full suite is \`${testCommand}\`.`);
    else say('No test command was found; set one with `sp config testCommand "<command>"`.');
    if (isDetected && detected.leftOut.length > 0) {
      say(
        bulleted(
          "It leaves out these tests. To run them, add them to testCommand:",
          detected.leftOut,
        ),
      );
    }
    if (build) {
      const advice = isDetected ? "so gate.build is" : "so you may need to set gate.build to";
      say(`The tests import built files, ${advice} \`${build}\`.`);
    }
    if (existing !== undefined && testFilesCommand) {
      say(
        "To make proof faster, once CI has this version of sp, run " +
          `\`sp config testFilesCommand "${testFilesCommand}"\`.`,
      );
    }
    if (existing !== undefined && reports) {
      say(
        "So that sp can read the tests' results, once CI has this version of sp, run " +
          `\`sp config testReports '${reports}'\`.`,
      );
    }
    const repo = findRepo(changes.root);
    if (!repo) warn("this folder is not in a git repository; run `git init` before you start work");
    const ignored = repo && ignoreProblem(repo);
    if (ignored) warn(ignored.message);
  };
}

/** Imports the settings of Ethos6/superpowers, whose files are left as they are. */
function importJsonConfig(root: string): { text: string; report: AfterSave } | undefined {
  let settings: [string, unknown][];
  try {
    const json = readText(join(root, JSON_CONFIG), JSON_CONFIG);
    if (json === undefined) return undefined;
    settings = Object.entries(JSON.parse(json)).filter(([key]) => key !== "version");
  } catch (error) {
    const warning = `could not import ${JSON_CONFIG}: ${messageOf(error)}`;
    return { text: TEMPLATE, report: ({ warn }) => warn(warning) };
  }
  let text = TEMPLATE;
  const warnings: string[] = [];
  for (const [key, value] of settings) {
    try {
      text = setSetting(text, key, String(value));
    } catch (error) {
      warnings.push(`could not import ${key} from ${JSON_CONFIG}: ${messageOf(error)}`);
    }
  }
  const report: AfterSave = ({ say, warn }) => {
    for (const warning of warnings) warn(warning);
    say(
      `Imported the settings in ${JSON_CONFIG}. That tool's state and reports are not imported: ` +
        "start any unfinished work again with `sp start`.",
    );
  };
  return { text, report };
}
