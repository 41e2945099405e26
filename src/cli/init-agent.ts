import { UsageError } from "../errors.ts";
import type { Flags } from "./call.ts";

/** Called once the config is written. */
export async function initAgent(_root: string, _flags: Flags): Promise<void> {
  throw new UsageError("this command is not built yet");
}
