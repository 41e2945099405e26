import { COPY } from "../fs/layout.ts";
import type { PendingChanges } from "../fs/pending-changes.ts";
import { ignoreRule } from "../git/refs.ts";
import { findRepo } from "../git/repo.ts";
import type { AfterSave } from "../model/setup.ts";
import { bulleted, listOf } from "../text.ts";
import { type Host, hostNamed, hostOf } from "./hosts.ts";
import { install, uninstall } from "./install.ts";
import { readReceipt } from "./receipt.ts";

/** Plans `sp init --agent <host>`. */
export function initAgent(changes: PendingChanges, typedName: string): AfterSave {
  const name = hostNamed(typedName);
  const host = hostOf(name);
  const changedBefore = changes.paths.length;
  const notes = install(changes, name);
  const isChanged = changes.paths.length > changedBefore;
  return ({ say, warn }) => {
    say(bulleted(`${isChanged ? "Set up" : "Already set up"} for ${host.title}:`, partsOf(host)));
    for (const note of notes) say(note);
    const repo = findRepo(changes.root);
    for (const path of [host.skills, host.hooks?.file, host.instructions]) {
      const rule = repo && path && ignoreRule(repo, path);
      if (rule) warn(`git ignores ${path} (${rule}), so each colleague must run this command too`);
    }
    if (isChanged) say(`Commit these and .superpowers before you start work. ${host.next}`);
  };
}

/** Plans an update of every host that is already set up. */
export function updateAgents(changes: PendingChanges): AfterSave {
  const changedBefore = changes.paths.length;
  const { hosts } = readReceipt(changes);
  const notes = new Set(hosts.flatMap((name) => install(changes, name)));
  if (changes.paths.length === changedBefore) return () => {};
  return ({ say }) => {
    say(`Updated the set-up for ${listOf(hosts.map((name) => hostOf(name).title))}.`);
    for (const note of notes) say(note);
  };
}

/** Plans `sp init --agent <host> --remove`. */
export function removeAgent(changes: PendingChanges, typedName: string): AfterSave {
  const name = hostNamed(typedName);
  const { title } = hostOf(name);
  const changedBefore = changes.paths.length;
  const notes = uninstall(changes, name);
  const isChanged = changes.paths.length > changedBefore;
  return ({ say }) => {
    say(isChanged ? `Removed sp's set-up for ${title}.` : `sp is not set up for ${title}.`);
    for (const note of notes) say(note);
  };
}

function partsOf({ skills, hooks, instructions }: Host): string[] {
  return [
    skills && `skills in ${skills}`,
    hooks && `hooks in ${hooks.file}`,
    hooks && `a copy of sp in ${COPY}, which the hooks run in every clone`,
    instructions && `instructions in ${instructions}`,
  ].flatMap((part) => part ?? []);
}
