import { recall } from "../workspace/cache.ts";

/** What each hook needs to know of a project. */
export interface Answers {
  /** Where the work stands. */
  start: string;
  /** Null while code may be edited; else the folder in which documents still may. */
  edit: { docsDir: string } | null;
  /** Why the agent should not stop yet. */
  stop: string | null;
}

/** The ready-made answer. The rules, the config's parser and git load only when a file behind it has changed. */
export async function answer<Event extends keyof Answers>(
  root: string,
  event: Event,
): Promise<Answers[Event]> {
  const name = `hook-${event}`;
  const ready = recall<Answers[Event]>(root, name, "");
  return ready ? ready.value : (await import("./refresh.ts")).refresh(root, event, name);
}
