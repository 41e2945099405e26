import * as z from "zod/mini";

/** What the ledger keeps of roborev. */
export const RoborevRecord = z.discriminatedUnion("kind", [z.object({ kind: z.literal("skip"), reason: z.string() })]);
export type RoborevRecord = z.infer<typeof RoborevRecord>;
