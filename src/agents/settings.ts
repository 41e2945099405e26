import type { Node } from "jsonc-parser";
import { Refusal } from "../errors.ts";
import { append, member, readTree, remove } from "../fs/jsonc.ts";
import { lineEndingOf } from "../fs/pending-changes.ts";
import { HOOK_SCRIPT, type HookEvent, type HookSettings, type HostName } from "./hosts.ts";

/** The dotted paths of the objects and arrays that sp added to a settings file. "" is the root. */
export type AddedKeys = Set<string>;

const isOurs = (hook: Node): boolean =>
  String(member(hook, "command")?.value).includes(HOOK_SCRIPT);
const hooksIn = (entry: Node): Node[] => member(entry, "hooks")?.children ?? [entry];

function nodeAt(text: string, file: string, keys: string[]): Node | undefined {
  return keys.reduce(member, readTree(text, file));
}

/** A host's hooks, each under the name of its event. */
export function entriesOf(
  name: HostName,
  hooks: HookSettings,
  prefix: string,
): [event: string, entry: object][] {
  return (Object.keys(hooks.events) as HookEvent[]).map((event) => [
    hooks.events[event],
    hooks.entry(`${name} ${event}`, prefix, event === "edit" ? hooks.editTools : undefined),
  ]);
}

/** Whether an event has this entry's command and matcher. The user may change the timeout. */
function hasEntry(text: string, file: string, event: string, entry: object): boolean {
  const signatures = (node: Node) =>
    hooksIn(node).map(
      (hook) => `${member(node, "matcher")?.value} ${member(hook, "command")?.value}`,
    );
  const [wanted = ""] = signatures(readTree(JSON.stringify(entry), file) as Node);
  return (
    nodeAt(text, file, ["hooks", event])?.children?.flatMap(signatures).includes(wanted) ?? false
  );
}

/** Replaces sp's older hooks with these entries, and records new containers in `added`. */
export function withHooks(
  original: string,
  { file, header }: HookSettings,
  entries: [string, object][],
  added: AddedKeys,
): string {
  let text = original;
  if (!readTree(text, file)) {
    const separator = text === "" || text.endsWith("\n") ? "" : lineEndingOf(text);
    text += `${separator}${JSON.stringify(header ?? {}, null, 2)}\n`;
    added.add("");
  }
  const ensureContainer = (keys: string[], empty: object): Node => {
    const key = keys.at(-1);
    if (key !== undefined && !nodeAt(text, file, keys)) {
      const parent = ensureContainer(keys.slice(0, -1), {});
      text = append(text, parent, empty, key);
      added.add(keys.join("."));
    }
    const node = nodeAt(text, file, keys);
    const type = Array.isArray(empty) ? "array" : "object";
    if (node?.type === type) return node;
    const what = key ? `"${keys.join(".")}"` : "the whole file";
    throw new Refusal("invalid-settings", `${file}: ${what} must be a JSON ${type}`, "fix that");
  };
  for (const [event, entry] of entries) {
    if (hasEntry(text, file, event, entry)) continue;
    text = withoutOurHooks(text, file, event);
    const list = ensureContainer(["hooks", event], []);
    text = append(text, list, entry);
  }
  return text;
}

/** Removes sp's hooks, and the containers that sp added if they are now empty. */
export function withoutHooks(
  original: string,
  { file, header, events }: HookSettings,
  added: AddedKeys,
): string {
  let text = Object.values(events).reduce(
    (now, event) => withoutOurHooks(now, file, event),
    original,
  );
  for (const keys of [...Object.values(events).map((event) => ["hooks", event]), ["hooks"]]) {
    const node = nodeAt(text, file, keys);
    if (node && added.has(keys.join(".")) && /^.\s*.$/.test(sourceOf(text, node)))
      text = remove(text, node);
  }
  const root = readTree(text, file);
  const unused =
    root &&
    added.has("") &&
    sourceOf(text, root).replace(/\s/g, "") === JSON.stringify(header ?? {});
  return unused
    ? text.slice(0, root.offset) + text.slice(root.offset + root.length).trimStart()
    : text;
}

function withoutOurHooks(text: string, file: string, event: string): string {
  const entry = nodeAt(text, file, ["hooks", event])?.children?.find((node) =>
    hooksIn(node).some(isOurs),
  );
  if (!entry) return text;
  // The user may have put a hook of their own beside sp's.
  const hooks = hooksIn(entry);
  return withoutOurHooks(
    remove(text, hooks.length > 1 ? (hooks.find(isOurs) as Node) : entry),
    file,
    event,
  );
}

function sourceOf(text: string, node: Node): string {
  return text.slice(node.offset, node.offset + node.length);
}
