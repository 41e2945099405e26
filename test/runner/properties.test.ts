import fc from "fast-check";
import { expect, it } from "vitest";
import { OUTCOMES } from "../../src/model/run.ts";
import { readChunks, recordings } from "./recordings.ts";

const runs = [...recordings.values()];
const check = (numRuns, ...property) =>
  fc.assert(fc.asyncProperty(...property), { seed: 7, numRuns });

it("reads the same wherever the output is cut into chunks", async () => {
  const options = { watchFor: ["Tests  3 failed", "✔", "absent"] };
  await check(
    200,
    fc.constantFrom(...runs),
    fc.integer({ min: 1, max: 60 }),
    async ({ text, exit }, size) => {
      const bytes = Buffer.from(text);
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
        bytes.subarray(n * size, (n + 1) * size),
      );
      expect(await readChunks(chunks, exit, options)).toEqual(
        await readChunks([bytes], exit, options),
      );
    },
  );
});

it("reads any mix of random bytes and real output, and keeps no control code", async () => {
  const piece = fc
    .tuple(fc.constantFrom(...runs), fc.nat(), fc.nat(3000))
    .map(([{ text }, start, length]) => {
      return text.slice(start % text.length).slice(0, length);
    });
  await check(
    400,
    fc.array(fc.oneof(piece, piece, fc.uint8Array())),
    fc.constantFrom(0, 1, null),
    async (chunks, exit) => {
      const { outcome, why, failed, passed, counts } = (await readChunks(chunks, exit)).reading;
      expect(OUTCOMES).toContain(outcome);
      expect(
        [...why, ...passed, ...failed.map(({ name }) => name)].join("").replaceAll("\t", ""),
      ).not.toMatch(/\p{Cc}/u);
      expect(Object.values(counts ?? {}).filter((count) => !(count >= 0))).toEqual([]);
    },
  );
});
