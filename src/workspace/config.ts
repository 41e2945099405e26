import { join } from "node:path";
import { readText } from "../fs/files.ts";
import { CONFIG } from "../fs/layout.ts";
import type { Config } from "../model/config.ts";
import { cached } from "./cache.ts";

/** The working tree's config. The YAML parser loads only when the file has changed. */
export function loadConfig(root: string): Promise<Config> {
  return cached(root, "config", "", async (watch) => {
    const { parseConfig } = await import("../config/parse.ts");
    return parseConfig(readText(watch(join(root, CONFIG))) ?? "");
  });
}
