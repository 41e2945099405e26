import { join } from "node:path";
import { journalPath, ledgerPath } from "../../fs/layout.ts";
import { apply, fold } from "../../ledger/fold.ts";
import type { Work } from "../../ledger/work.ts";
import type { Event } from "../../model/events.ts";
import { isCurrent, keep, recall, type Stamps, stampOf } from "../cache.ts";
import type { Project } from "../project.ts";
import { freeze, thaw } from "./frozen.ts";

// A work's state is cached, so that a command does not read thousands of events to add one. The cache has two parts:
// the state as it was frozen, which is large and seldom written, and the few events since.

const MAX_RECENT = 20;

export interface State {
  work: Work;
  stamps: Stamps;
  /** Whether the journal ends in a whole line and has every event of the ledger, so that it can just be added to. */
  journalIsComplete: boolean;
  /** The name of the frozen state that `recent` follows on from; null while there is none. */
  frozen: string | null;
  recent: Event[];
}

const loaded = new Map<string, State>();

export function stampsOf(root: string, id: string): Stamps {
  return [journalPath(id), ledgerPath(id)].map((path) => [
    join(root, path),
    stampOf(join(root, path)),
  ]);
}

/** A work's state, or undefined when neither copy has any event of it. */
export async function loadState(
  { root, warn }: Pick<Project, "root" | "warn">,
  id: string,
): Promise<State | undefined> {
  const known = loaded.get(join(root, id));
  if (known && isCurrent(known.stamps)) return known;
  let state = recallState(root, id);
  if (!state) {
    const stamps = stampsOf(root, id);
    const { lines, journalIsComplete } = (await import("./copies.ts")).readEvents(root, id, warn);
    if (lines.length === 0) return undefined;
    const events = lines.map((line) => line.event);
    state = { work: fold(id, events), stamps, journalIsComplete, frozen: null, recent: [] };
    keepState(root, state);
  }
  loaded.set(join(root, id), state);
  return state;
}

export function keepState(root: string, state: State): void {
  const { id } = state.work;
  // A sync holds the whole plan, and is slow to apply again.
  if (
    state.frozen === null ||
    state.recent.length > MAX_RECENT ||
    state.recent.some(({ type }) => type === "sync")
  ) {
    const { value, extra } = freeze(state.work);
    state.frozen = Math.random().toString(36);
    state.recent = [];
    keep(root, `frozen-${id}`, state.frozen, [], value, extra);
  }
  const { work, stamps, ...rest } = state;
  keep(root, `recent-${id}`, "", stamps, rest);
}

function recallState(root: string, id: string): State | undefined {
  const latest = recall<Omit<State, "work" | "stamps">>(root, `recent-${id}`, "");
  const frozen =
    latest &&
    recall<ReturnType<typeof freeze>["value"]>(root, `frozen-${id}`, String(latest.value.frozen));
  const work = frozen && thaw(frozen.value, frozen.extra);
  if (!work) return undefined;
  for (const event of latest.value.recent) apply(work, event);
  return { ...latest.value, work, stamps: latest.stamps };
}
