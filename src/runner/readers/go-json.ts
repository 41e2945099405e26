/** A line that `go test -json` has wrapped, and the package that printed it, if any. */
export interface GoOutput {
  text: string;
  goPackage?: string;
}

/** Undefined for any other line. The text is empty for an event that is not output. */
export function goOutputIn(line: string): GoOutput | undefined {
  if (!/^\{"(?:Time|ImportPath|Action)":/.test(line)) return undefined;
  try {
    const { Action, Output, Package }: Record<string, unknown> = JSON.parse(line);
    if (typeof Action !== "string") return undefined;
    const goPackage = typeof Package === "string" ? Package : undefined;
    return { text: typeof Output === "string" ? Output : "", goPackage };
  } catch {
    return undefined;
  }
}
