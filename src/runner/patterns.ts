/** One pattern that matches whatever any of these match. */
export function anyOf(patterns: RegExp[], flags = ""): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), flags);
}
