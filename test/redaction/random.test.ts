import { describe, expect, it } from "vitest";
import { Redactor } from "../../src/redaction/redactor.ts";
import { ALPHABETS, leakedParts, randomStrings } from "./secrets.ts";

/** Raise it to measure the rates that docs/secrets.md gives. */
const TRIES = Number(process.env.SP_SECRET_TRIES ?? 1000);
const BATCH = 200;
const redactor = new Redactor("/project", {});

/** The random secrets of which eight characters in a row are still there after redaction. */
function leaks(kind, alphabet, length, tries) {
  const random = randomStrings(7919 * length);
  return Array.from({ length: tries / BATCH }).flatMap(() => {
    const secrets = Array.from({ length: BATCH }, () => random(alphabet, length));
    const lines = redactor[kind](secrets.map((secret) => `got ${secret} back`).join("\n"));
    const redacted = lines.split("\n");
    return secrets.filter((secret, at) => leakedParts(redacted[at], secret).length > 0);
  });
}

describe.each(["output", "command", "prose"])("a random secret in %s", (kind) => {
  describe.each(Object.entries(ALPHABETS))("made of %s", (_, alphabet) => {
    it("never passes from 12 characters up", () => {
      expect(leaks(kind, alphabet, 12, TRIES)).toEqual([]);
      for (const length of [13, 16, 24, 40, 64]) {
        expect(leaks(kind, alphabet, length, Math.max(BATCH, TRIES / 50))).toEqual([]);
      }
    });

    it("rarely passes at 8 characters", () => {
      const limit = alphabet.includes(":") ? 0.03 : 0.01;
      expect(leaks(kind, alphabet, 8, TRIES).length / TRIES).toBeLessThan(limit);
    });
  });
});
