import * as z from "zod/mini";
import { OUTCOMES } from "../runner/reading.ts";

/** All that was seen of one command. Plain JSON, as it travels between jobs; the lists of shards simply join. */
export const CommandResult = z.object({
  command: z.string(),
  control: z.object({
    outcome: z.enum(OUTCOMES),
    counts: z.nullable(z.object({ passed: z.int(), failed: z.int(), skipped: z.int() })),
    ms: z.number(),
    why: z.array(z.string()),
  }),
});
export type CommandResult = z.infer<typeof CommandResult>;
