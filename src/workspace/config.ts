import { join } from "node:path";
import { CONFIG } from "../fs/layout.ts";
import { readText } from "../fs/read.ts";
import type { Config } from "../model/config.ts";
import { cached } from "./cache.ts";

/** The working tree's config. The YAML parser is loaded only when the text has changed. */
export async function loadConfig(root: string): Promise<Config> {
  const text = readText(join(root, CONFIG), CONFIG) ?? "";
  return cached(root, "config", text, async () => {
    const { parseConfig } = await import("../config/parse.ts");
    return parseConfig(text);
  });
}
