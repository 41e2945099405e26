import { isDeepStrictEqual } from "node:util";

type Row = Record<string, unknown>;

/** GitHub's own limit. */
const MAX_ROWS = 256;
const UNUSUAL = new RegExp(
  "windows|macos|\\barm|x86|nightly|beta|canary|\\b(?:head|dev|next|master|main|ea|rc)\\b|pypy|" +
    'jruby|truffle|graal|lowest|\\bmin|msrv|\\dt"|(?:experimental|allow.fail\\w*)":"true',
  "gi",
);
const USUAL = /"(?:stable|lts\/\*|highest|locked)"/g;

/** The rows of a job's matrix. Those for Linux and the latest released versions come first. */
export function rowsOf(matrix: Row): Row[] {
  const { include, exclude, ...axes } = matrix;
  const listed = (rows: unknown): Row[] => (Array.isArray(rows) ? rows.map(Object) : []);
  const agrees = (row: Row, other: Row, keys: string[]) =>
    keys.every((key) => isDeepStrictEqual(row[key], other[key]));
  let product: Row[] = Object.keys(axes).length > 0 ? [{}] : [];
  for (const [key, values] of Object.entries(axes)) {
    product = product
      .flatMap((row) => [values].flat().map((value) => ({ ...row, [key]: value })))
      .slice(0, MAX_ROWS);
  }
  const rows = product.filter(
    (row) => !listed(exclude).some((other) => agrees(row, other, Object.keys(other))),
  );
  const added = listed(include).filter((extra) => {
    const shared = Object.keys(extra).filter((key) => key in axes);
    const extended = rows.filter((row) => agrees(row, extra, shared));
    for (const row of extended) Object.assign(row, extra);
    return extended.length === 0;
  });
  // A row that is only added is often an experiment.
  const all = [...rows.sort(byPreference), ...added.sort(byPreference)];
  return all.length > 0 ? all : [{}];
}

function byPreference(first: Row, second: Row): number {
  const [a = "", b = ""] = [first, second].map((row) => JSON.stringify(row));
  const count = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0;
  const versions = (text: string) =>
    text
      .replace(/ubuntu-[\w.]+/g, "")
      .match(/\d[\d.]*/g)
      ?.join(" ") ?? "";
  return (
    count(a, UNUSUAL) - count(b, UNUSUAL) ||
    count(b, USUAL) - count(a, USUAL) ||
    versions(b).localeCompare(versions(a), "en", { numeric: true })
  );
}
