import { join } from "node:path";
import { cached } from "../project/cache.ts";
import { readText } from "../project/files.ts";
import { CONFIG } from "../project/layout.ts";
import type { Config } from "./schema.ts";

/** The working tree's config. The YAML parser loads only when the file has changed. */
export function loadConfig(root: string): Promise<Config> {
  return cached(root, "config", "", async (watch) => {
    const { parseConfig } = await import("./parse.ts");
    return parseConfig(readText(watch(join(root, CONFIG))) ?? "");
  });
}
