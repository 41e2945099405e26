import { Refusal } from "../errors.ts";
import { Event } from "../model/events.ts";
import { MAX_LEDGER_MB } from "../model/limits.ts";

/** An event, and the line that holds it. Lines are copied as they are, so no field is lost on the way. */
export interface Line {
  event: Event;
  text: string;
}

export function checkSize(bytes: number, where: string): void {
  if (bytes <= MAX_LEDGER_MB * 2 ** 20) return;
  throw new Refusal(
    `${where} is over ${MAX_LEDGER_MB} MB, the limit for one piece of work; split the work`,
  );
}

/** Reads a ledger or a journal. A last line that was cut short is left out, and `torn` says so. */
export function parseLines(bytes: Buffer, where: string): { lines: Line[]; torn: boolean } {
  checkSize(bytes.length, where);
  const rows = new TextDecoder().decode(bytes).split("\n");
  const lines: Line[] = [];
  for (const [index, row] of rows.entries()) {
    const text = row.trim();
    if (text === "") continue;
    let json: unknown;
    try {
      json = JSON.parse(text);
    } catch {
      if (index === rows.length - 1) return { lines, torn: true };
      const conflict = /^(<{7}|={7}|>{7})/.test(text);
      throw new Refusal(
        conflict
          ? `${where}:${index + 1} is a merge conflict marker; delete the markers and keep the lines of both sides`
          : `${where}:${index + 1} is damaged: it is not JSON`,
      );
    }
    if (text.includes("\\u0000") && text.replaceAll("\\\\", "").includes("\\u0000")) {
      throw new Refusal(`${where}:${index + 1} is damaged: it holds a NUL character`);
    }
    lines.push({ event: parseEvent(json, `${where}:${index + 1}`), text });
  }
  return { lines, torn: false };
}

function parseEvent(json: unknown, where: string): Event {
  const parsed = Event.safeParse(json);
  if (parsed.success) return parsed.data;
  const version = (json as { v?: unknown } | null)?.v;
  if (typeof version === "number" && version > 1) {
    throw new Refusal(
      `${where} is in ledger format ${version}, and this sp reads format 1; update sp`,
    );
  }
  const field = parsed.error.issues[0]?.path.join(".");
  throw new Refusal(
    `${where} is damaged: ${field ? `its \`${field}\` is missing or wrong` : "it is not an event"}`,
  );
}

/** Every event once, in an order on which all copies agree. */
export function union(lines: Line[], where: string): Line[] {
  const byId = new Map<string, Line>();
  for (const line of lines) {
    const other = byId.get(line.event.id);
    if (other && !isSameEvent(other, line)) {
      throw new Refusal(
        `${where} is damaged: event ${line.event.id} stands twice, with different content`,
      );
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
