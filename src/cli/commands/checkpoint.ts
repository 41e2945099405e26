import { UsageError } from "../../errors.ts";
import type { Run } from "../call.ts";

export const run: Run = async () => {
  throw new UsageError("this command is not built yet");
};
