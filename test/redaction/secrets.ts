import { Scenario } from "../../examples/scenario.mjs";

export const LOWER = "abcdefghijklmnopqrstuvwxyz";
export const UPPER = LOWER.toUpperCase();
export const DIGITS = "0123456789";
export const ALPHABETS = {
  lowercase: LOWER,
  uppercase: UPPER,
  "mixed case": LOWER + UPPER,
  base62: LOWER + UPPER + DIGITS,
  base32: `${UPPER}234567`,
  base36: LOWER + DIGITS,
  base64: `${LOWER}${UPPER}${DIGITS}+/`,
  hex: `${DIGITS}abcdef`,
  digits: DIGITS,
  printable: `${LOWER}${UPPER}${DIGITS}!"#$%&'()*+,-./:;<=>?@[\\]^_\`{|}~`,
  "short pieces": `${LOWER}${DIGITS}${"-_.:/,".repeat(2)}`,
};

/** Returns a function that makes random strings, the same ones on every run. */
export function randomStrings(seed) {
  let state = seed;
  const next = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  return (alphabet, length) =>
    Array.from({ length }, () => alphabet[Math.floor(next() * alphabet.length)]).join("");
}

/** The runs of `size` characters of a secret that a text contains. */
export function leakedParts(text, secret, size = 8) {
  const parts = Array.from({ length: Math.max(1, secret.length - size + 1) }, (_, at) =>
    secret.slice(at, at + size),
  );
  return parts.filter((part) => text.includes(part));
}

/** A repository whose `.env*` files and `private/` folder are git-ignored. */
export function project(committed = {}, local = {}, config = undefined) {
  return Scenario.create({ ".gitignore": ".env*\nprivate/\n", ...committed }, config).write(local);
}

/** Everything that the work's ledger folders contain. */
export function ledgerText(scenario) {
  return scenario.run("git", ["grep", "-h", "--untracked", "", ".superpowers/ledger"]).stdout;
}

export function recordedEvents(scenario, type) {
  const lines = scenario.read(scenario.ledgers()[0]).trim().split("\n");
  return lines.map((line) => JSON.parse(line)).filter((event) => event.type === type);
}
