import type { Reader } from "../report.ts";
import { tap } from "./tap.ts";

export const READERS: Record<string, Reader> = { tap };
