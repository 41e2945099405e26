import { ECOSYSTEMS } from "./ecosystems.ts";
import { go } from "./go/index.ts";
import { java } from "./java/index.ts";
import { javascript } from "./javascript/index.ts";
import type { FilePatterns, Language } from "./language.ts";
import { python } from "./python/index.ts";
import { rust } from "./rust/index.ts";

export const LANGUAGES: Language[] = [javascript, go, rust, java, python];

/** The language of a file, if it is one that sp can parse. */
export function languageOf(path: string): Language | undefined {
  return LANGUAGES.find(({ extensions }) => extensions.test(path));
}

/** Tests a path against one list of patterns from every ecosystem, and against `general` ones. */
export function pathMatcher(
  list: Exclude<keyof FilePatterns, "manifest">,
  ...general: RegExp[]
): (path: string) => boolean {
  const layouts = [...ECOSYSTEMS, ...LANGUAGES.map(({ files }) => files)];
  const patterns = [...general, ...layouts.flatMap((files) => files[list] ?? [])];
  const any = new RegExp(patterns.map(({ source }) => source).join("|"));
  return (path) => any.test(path);
}
