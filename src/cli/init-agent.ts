import { COPY, type Host, hostNamed, hostOf } from "../agents/hosts.ts";
import { type Change, install, uninstall } from "../agents/install.ts";
import { Refusal } from "../errors.ts";
import { ignoreRule } from "../git/refs.ts";
import { findRepo } from "../git/repo.ts";
import { bulleted } from "../text.ts";
import type { Flags } from "./call.ts";
import { say, warn } from "./output.ts";

/** Called once the config is written. */
export async function initAgent(root: string, { agent = "", remove }: Flags): Promise<void> {
  const name = hostNamed(agent);
  const host = hostOf(name);
  const { notes, paths, save } = prepared(() => (remove ? uninstall : install)(root, name));
  save();
  const changed = paths.length > 0;
  if (remove)
    say(changed ? `Removed sp's set-up for ${host.title}.` : `sp is not set up for ${host.title}.`);
  else say(bulleted(`${changed ? "Set up" : "Already set up"} for ${host.title}:`, partsOf(host)));
  for (const note of notes) say(note);
  if (remove) return;
  warnIfIgnored(root, host);
  if (changed) say(`Commit these, with .superpowers, before you start work. ${host.next}`);
}

function prepared(plan: () => Change): Change {
  try {
    return plan();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(`${error.message}, and run this again. No host's file was changed`);
  }
}

function partsOf({ skills, hooks, instructions }: Host): string[] {
  return [
    skills ? `skills in ${skills}` : [],
    hooks
      ? [`hooks in ${hooks.file}`, `a copy of sp in ${COPY}, which the hooks run in every clone`]
      : [],
    instructions ? `instructions in ${instructions}` : [],
  ].flat();
}

function warnIfIgnored(root: string, { skills, hooks, instructions }: Host): void {
  const repo = findRepo(root);
  for (const path of [skills, hooks?.file, instructions]) {
    const rule = repo && path && ignoreRule(repo, path);
    if (rule) warn(`git ignores ${path} (${rule}), so each colleague must run this command too`);
  }
}
