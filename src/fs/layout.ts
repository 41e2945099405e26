// Where sp keeps its files, relative to the project's root.

export const HOME = ".superpowers";
export const CONFIG = `${HOME}/config.yml`;
export const LEDGERS = `${HOME}/ledger`;
export const LOCAL = `${HOME}/local`;
/** The project's own copy of sp, which lets hooks and the Action run with nothing installed. */
export const COPY = `${HOME}/bin`;
/** From the top of the repository. */
export const WORKFLOWS = ".github/workflows";

/** Matches documentation files in any folder. */
export const PROSE = /\.(mdx?|markdown|mkdn?|mdown|rst|adoc|asciidoc|rdoc|textile)$/i;

export const ledgerPath = (work: string): string => `${LEDGERS}/${work}/events.jsonl`;
export const reportPath = (work: string): string => `${LEDGERS}/${work}/report.md`;
export const journalPath = (work: string): string => `${LOCAL}/journal/${work}.jsonl`;

/** The id of the work, if this is the path of a work's committed ledger. */
export function workOfPath(path: string): string | undefined {
  return /^\.superpowers\/ledger\/([^/]+)\/events\.jsonl$/.exec(path)?.[1];
}
