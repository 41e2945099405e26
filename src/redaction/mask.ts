/** The part of a text from `start` up to `end`. */
export interface Span {
  start: number;
  end: number;
  /** Shown inside the mask, to tell one hidden text from another. */
  label?: string;
}

/** A mask, with its label if it has one: a variable's name, or a digest. */
export const MASK = /\[redacted(?: (\$[\w.-]+|#[0-9a-f]+))?\]/g;

/** Replaces each span with a mask. Spans that touch or overlap share one. */
export function maskSpans(text: string, spans: Span[]): string {
  let masked = "";
  let position = -1;
  for (const { start, end, label } of spans.toSorted(
    (a, b) => a.start - b.start || b.end - a.end,
  )) {
    if (start > position) {
      masked += `${text.slice(Math.max(position, 0), start)}[redacted${label ? ` ${label}` : ""}]`;
    }
    position = Math.max(position, end);
  }
  return masked + text.slice(Math.max(position, 0));
}
