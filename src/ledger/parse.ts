import { Refusal } from "../errors.ts";
import { Event } from "../model/events.ts";
import { MAX_LEDGER_MB } from "../model/limits.ts";

/** An event and its line of JSON. Lines are copied as text, so that unknown fields survive. */
export interface Line {
  event: Event;
  text: string;
}

const RESTORE_OR_DELETE = "restore the file from git, or delete that line";

/** `where` is a file, or a file and a line number. */
export function damagedLedger(where: string, cause: string, fix = "restore it from git"): Refusal {
  return new Refusal("ledger-damaged", `${where} is damaged: ${cause}`, fix);
}

export function checkSize(bytes: number, where: string): void {
  if (bytes <= MAX_LEDGER_MB * 2 ** 20) return;
  throw new Refusal(
    "ledger-too-large",
    `${where} is over ${MAX_LEDGER_MB} MB, the limit for one piece of work`,
    "split the work",
  );
}

/**
 * Reads a ledger or a journal. A half-written last line is left out, and sets `torn`. A line that
 * `known` has in the same position is not parsed again.
 */
export function parseLines(
  bytes: Buffer,
  path: string,
  known: Line[] = [],
): { lines: Line[]; torn: boolean } {
  checkSize(bytes.length, path);
  const rows = new TextDecoder().decode(bytes).split("\n");
  const lines: Line[] = [];
  for (const [index, row] of rows.entries()) {
    const text = row.trim();
    if (text === "") continue;
    const same = known[lines.length];
    if (same?.text === text) {
      lines.push(same);
      continue;
    }
    const where = `${path}:${index + 1}`;
    let json: unknown;
    try {
      json = JSON.parse(text);
    } catch {
      if (index === rows.length - 1) return { lines, torn: true };
      throw notJson(text, where);
    }
    if (text.includes("\\u0000") && text.replaceAll("\\\\", "").includes("\\u0000")) {
      throw damagedLedger(where, "it contains a NUL character", RESTORE_OR_DELETE);
    }
    lines.push({ event: parseEvent(json, where), text });
  }
  return { lines, torn: false };
}

function notJson(text: string, where: string): Refusal {
  const isConflictMarker = /^(<{7}|={7}|>{7})/.test(text);
  if (!isConflictMarker) return damagedLedger(where, "it is not JSON", RESTORE_OR_DELETE);
  return new Refusal(
    "ledger-conflict",
    `${where} is a merge conflict marker`,
    "delete the markers and keep the lines of both sides",
  );
}

function parseEvent(json: unknown, where: string): Event {
  const parsed = Event.safeParse(json);
  if (parsed.success) return parsed.data;
  const version = (json as { v?: unknown } | null)?.v;
  if (typeof version === "number" && version > 1) {
    throw new Refusal(
      "ledger-too-new",
      `${where} is in ledger format ${version}, and this sp reads format 1`,
      "update sp",
    );
  }
  const field = parsed.error.issues[0]?.path.join(".");
  const cause = field ? `its \`${field}\` is missing or wrong` : "it is not an event";
  throw damagedLedger(where, cause, RESTORE_OR_DELETE);
}

/** Every event once, in an order on which all copies of a ledger agree. */
export function union(lines: Line[], path: string): Line[] {
  const byId = new Map<string, Line>();
  for (const line of lines) {
    const other = byId.get(line.event.id);
    if (other && !isSameEvent(other, line)) {
      throw damagedLedger(path, `event ${line.event.id} appears twice, with different content`);
    }
    byId.set(line.event.id, line);
  }
  return [...byId.values()].sort(
    (a, b) => a.event.n - b.event.n || (a.event.id < b.event.id ? -1 : 1),
  );
}

export function isSameEvent(one: Line, other: Line): boolean {
  return one.text === other.text || JSON.stringify(one.event) === JSON.stringify(other.event);
}
