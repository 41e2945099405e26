// Where sp keeps things, from the root.

export const HOME = ".superpowers";
export const CONFIG = `${HOME}/config.yml`;
export const LEDGERS = `${HOME}/ledger`;
export const LOCAL = `${HOME}/local`;

/** Documents, wherever they are. */
export const PROSE = /\.(md|mdx|markdown|rst|adoc)$/i;

export const ledgerPath = (work: string): string => `${LEDGERS}/${work}/events.jsonl`;
export const reportPath = (work: string): string => `${LEDGERS}/${work}/report.md`;
export const journalPath = (work: string): string => `${LOCAL}/journal/${work}.jsonl`;

/** The work whose committed ledger this path is. */
export function workOfPath(path: string): string | undefined {
  return /^\.superpowers\/ledger\/([^/]+)\/events\.jsonl$/.exec(path)?.[1];
}
