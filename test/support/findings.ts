/** A judgement as lines of text, for snapshots that a person can read. No field is left out. */
export function inWords({ findings, ...summary }) {
  const fieldsOf = (fields, indent) =>
    Object.entries(fields)
      .filter(([, value]) => value !== undefined)
      .flatMap(([name, value]) => [value].flat().map((item) => `${indent}${name}: ${item}`));
  const lines = findings.flatMap(({ level, rule, ...fields }) => [
    `${level} ${rule}`,
    ...fieldsOf(fields, "  "),
  ]);
  return ["", ...fieldsOf(summary, ""), ...lines, ""].join("\n");
}
