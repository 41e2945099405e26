// biome-ignore-all lint/suspicious/noControlCharactersInRegex: this file removes them

const ESCAPES =
  /\x1b(?:\[[0-?]{0,64}[ -/]{0,4}[@-~]|\][^\x07\x1b\n]{0,512}(?:\x07|\x1b\\)|\([0-B])/g;
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff]/g;

/** No escape sequence that `stripColour` knows is longer than this. */
export const MAX_ESCAPE = 520;

export function stripColour(text: string): string {
  return text.includes("\x1b") ? text.replace(ESCAPES, "") : text;
}

/** Removes everything that a terminal would act on, except tabs and line feeds. */
export function stripControlCodes(text: string): string {
  return stripColour(text).replace(CONTROLS, "");
}
