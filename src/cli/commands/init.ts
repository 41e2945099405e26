import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hostNamed } from "../../agents/hosts.ts";
import { detectTestCommand } from "../../config/detect.ts";
import { setSetting, TEMPLATE } from "../../config/edit.ts";
import { parseConfig } from "../../config/parse.ts";
import { messageOf, UsageError } from "../../errors.ts";
import { readText, replaceFile } from "../../fs/files.ts";
import { CONFIG, HOME } from "../../fs/layout.ts";
import { findRoot, requireRoot } from "../../fs/root.ts";
import { findRepo } from "../../git/repo.ts";
import { PRESETS } from "../../model/config.ts";
import { ignoreProblem } from "../../workspace/ignored.ts";
import type { Call, Run } from "../call.ts";
import { say, warn } from "../output.ts";

const ATTRIBUTES = [
  "ledger/*/events.jsonl merge=union linguist-generated",
  "ledger/*/report.md merge=union",
];
const UNIGNORE = ["!config.yml", "!.gitattributes", "!ledger/", "!ledger/**"];

export const run: Run = async (call) => {
  const { cwd, flags } = call;
  if (flags.remove && !flags.agent) throw new UsageError("--remove goes with `--agent <host>`");
  if (flags.action && !flags.github) throw new UsageError("--action goes with `--github`");
  if (flags.agent !== undefined) hostNamed(flags.agent);
  const adding = flags.agent !== undefined || flags.github;
  const root = flags.remove ? requireRoot(cwd) : (adding && findRoot(cwd)) || cwd;
  if (!flags.remove) setUp(root, call);
  if (flags.github) await (await import("../init-github.ts")).initGithub(root, flags);
  if (flags.agent !== undefined) await (await import("../init-agent.ts")).initAgent(root, flags);
  return 0;
};

function setUp(root: string, { flags }: Call): void {
  const existing = readText(join(root, CONFIG));
  let text = existing ?? TEMPLATE;
  const testCommand = parseConfig(text).testCommand ?? detectTestCommand(root);
  if (existing === undefined) text = withJsonSettings(root, text);
  const settings = {
    testCommand,
    ...PRESETS[flags.preset ?? "team"],
    ...(flags.enforce && { enforce: flags.enforce }),
  };
  for (const [key, value] of Object.entries(settings)) {
    if (value !== null && (key !== "testCommand" || parseConfig(text).testCommand === null))
      text = setSetting(text, key, value);
  }
  mkdirSync(join(root, HOME), { recursive: true });
  if (text !== existing) replaceFile(root, CONFIG, text);
  addLines(join(root, HOME, ".gitattributes"), ATTRIBUTES);
  // Other tools keep their own files in this folder, behind a .gitignore that hides all of it.
  if (/^\*\s*$/m.test(readText(join(root, HOME, ".gitignore")) ?? ""))
    addLines(join(root, HOME, ".gitignore"), UNIGNORE);

  say(
    existing === undefined
      ? `Wrote ${CONFIG}. Commit the ${HOME} folder.`
      : `${text === existing ? "Kept" : "Updated"} ${CONFIG}.`,
  );
  say(
    testCommand
      ? `The full suite is \`${testCommand}\`.`
      : 'No test command was found; set one with `sp config testCommand "<command>"`.',
  );
  const repo = findRepo(root);
  const problem = repo
    ? ignoreProblem(repo)
    : "this folder is not in a git repository; run `git init` before you start work";
  if (problem) warn(problem);
  if (!flags.github && !flags.agent) {
    say(
      'Next: `sp init --agent <host>` for skills and hooks, `sp init --github` for the check, or `sp quick "<what>"` to work.',
    );
  }
}

function addLines(file: string, lines: string[]): void {
  const text = readText(file);
  const missing = lines.filter((line) => !text?.split(/\r?\n/).includes(line));
  if (text === undefined) writeFileSync(file, `${lines.join("\n")}\n`);
  else if (missing.length > 0)
    appendFileSync(file, `${text.endsWith("\n") ? "" : "\n"}${missing.join("\n")}\n`);
}

/** Takes over the settings of Ethos6/superpowers, whose files are left as they are. */
function withJsonSettings(root: string, template: string): string {
  const json = readText(join(root, HOME, "config.json"));
  if (json === undefined) return template;
  let text = template;
  const attempt = (what: string, action: () => void) => {
    try {
      action();
    } catch (error) {
      warn(`did not take over ${what} of ${HOME}/config.json: ${messageOf(error)}`);
    }
  };
  attempt("the settings", () => {
    const settings = Object.entries(JSON.parse(json)).filter(([key]) => key !== "version");
    for (const [key, value] of settings) {
      attempt(key, () => {
        text = setSetting(text, key, String(value));
      });
    }
    say(
      `Took over the settings in ${HOME}/config.json. Its state and reports stay as they are; start unfinished work again with \`sp start\`.`,
    );
  });
  return text;
}
