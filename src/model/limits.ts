/** The largest size of one ledger. */
export const MAX_LEDGER_MB = 64;
/** The most test names that one run records. */
export const MAX_NAMES = 200;
/** The most characters in a glob. */
export const MAX_GLOB = 1000;
