import { cached } from "../workspace/cache.ts";

/** What each hook needs to know about a project. */
export interface Answers {
  /** The state of the work, and the next command. */
  start: string;
  /** Null while code may be edited. Otherwise, the folder in which documents still may be. */
  edit: { docsDir: string } | null;
  /** Why the agent should not stop yet, if there is a reason. */
  stop: string | null;
}

/** A hook's answer. The rest of sp is loaded only when the cached answer is out of date. */
export function answer<Event extends keyof Answers>(
  root: string,
  event: Event,
): Promise<Answers[Event]> {
  return cached(root, `hook-${event}`, "", async (inputs) => {
    const { computeAnswer } = await import("./compute-answer.ts");
    return computeAnswer[event](root, inputs);
  });
}
