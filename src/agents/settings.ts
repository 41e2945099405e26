import type { Node } from "jsonc-parser";
import { Refusal } from "../errors.ts";
import { HOOK_SCRIPT, type HookEvent, type Hooks, type HostName } from "./hosts.ts";
import { append, cut, lineEndOf, member, readTree } from "./jsonc.ts";

/** The objects and lists that sp made in a settings file, by their keys joined with dots; "" is the outermost. */
export type Made = Set<string>;

const isOurs = (hook: Node): boolean =>
  String(member(hook, "command")?.value).includes(HOOK_SCRIPT);
const hooksIn = (entry: Node): Node[] => member(entry, "hooks")?.children ?? [entry];

function nodeAt(text: string, file: string, keys: string[]): Node | undefined {
  return keys.reduce(member, readTree(text, file));
}

/** A host's hooks, each under the name of its event. */
export function entriesOf(
  name: HostName,
  hooks: Hooks,
  prefix: string,
): [event: string, entry: object][] {
  return (Object.keys(hooks.events) as HookEvent[]).map((event) => [
    hooks.events[event],
    hooks.entry(`${name} ${event}`, prefix, event === "edit" ? hooks.editTools : undefined),
  ]);
}

/** Whether an event has this entry's command and matcher. The timeout is the user's to change. */
function hasEntry(text: string, file: string, event: string, entry: object): boolean {
  const essence = (node: Node) =>
    hooksIn(node).map(
      (hook) => `${member(node, "matcher")?.value} ${member(hook, "command")?.value}`,
    );
  const [wanted = ""] = essence(readTree(JSON.stringify(entry), file) as Node);
  return nodeAt(text, file, ["hooks", event])?.children?.flatMap(essence).includes(wanted) ?? false;
}

/** The settings with these entries in place of any older ones of sp's. It notes in `made` what it had to create. */
export function withHooks(
  original: string,
  { file, header }: Hooks,
  entries: [string, object][],
  made: Made,
): string {
  let text = original;
  if (!readTree(text, file)) {
    const eol = lineEndOf(text);
    text += `${text === "" || text.endsWith("\n") ? "" : eol}${JSON.stringify(header ?? {}, null, 2)}\n`;
    made.add("");
  }
  const container = (keys: string[], empty: object): Node => {
    const key = keys.at(-1);
    if (key !== undefined && !nodeAt(text, file, keys)) {
      const parent = container(keys.slice(0, -1), {});
      text = append(text, parent, empty, key);
      made.add(keys.join("."));
    }
    const node = nodeAt(text, file, keys);
    const type = Array.isArray(empty) ? "array" : "object";
    if (node?.type === type) return node;
    throw new Refusal(
      `${file}: ${key ? `"${keys.join(".")}"` : "the whole file"} must be a JSON ${type}; mend that`,
    );
  };
  for (const [event, entry] of entries) {
    if (hasEntry(text, file, event, entry)) continue;
    text = withoutOurs(text, file, event);
    const list = container(["hooks", event], []);
    text = append(text, list, entry);
  }
  return text;
}

/** The settings without sp's hooks, and without what was made only to hold them. */
export function withoutHooks(
  original: string,
  { file, header, events }: Hooks,
  made: Made,
): string {
  let text = Object.values(events).reduce((now, event) => withoutOurs(now, file, event), original);
  for (const keys of [...Object.values(events).map((event) => ["hooks", event]), ["hooks"]]) {
    const node = nodeAt(text, file, keys);
    if (node && made.has(keys.join(".")) && /^.\s*.$/.test(sourceOf(text, node)))
      text = cut(text, node);
  }
  const root = readTree(text, file);
  const unused =
    root &&
    made.has("") &&
    sourceOf(text, root).replace(/\s/g, "") === JSON.stringify(header ?? {});
  return unused
    ? text.slice(0, root.offset) + text.slice(root.offset + root.length).trimStart()
    : text;
}

function withoutOurs(text: string, file: string, event: string): string {
  const entry = nodeAt(text, file, ["hooks", event])?.children?.find((node) =>
    hooksIn(node).some(isOurs),
  );
  if (!entry) return text;
  // The user may have put a hook of their own beside sp's.
  const hooks = hooksIn(entry);
  return withoutOurs(
    cut(text, hooks.length > 1 ? (hooks.find(isOurs) as Node) : entry),
    file,
    event,
  );
}

function sourceOf(text: string, node: Node): string {
  return text.slice(node.offset, node.offset + node.length);
}
