import type { FileKind } from "../model/file-kind.ts";
import { escapeControls, plural } from "../text.ts";

const MEANINGS: Record<FileKind | "generated", string> = {
  source: "a change needs a test that fails without it",
  test: "kept when the old code is put back",
  support: "manifests, configuration and examples, which need no test",
  generated: "marked `linguist-generated`, and need no test",
  ignored: "prose and images",
};
const MAX_GROUPS = 25;

/** The files of each kind. Where there are many, they are counted by folder. */
export function renderFileKinds(files: Record<keyof typeof MEANINGS, string[]>): string {
  const sections = Object.entries(MEANINGS).flatMap(([kind, meaning]) => {
    const paths = files[kind as keyof typeof MEANINGS];
    if (paths.length === 0) return [];
    const lines = grouped(paths).map((line) => `  ${escapeControls(line)}`);
    return [`${kind} (${plural(paths.length, "file")}): ${meaning}`, ...lines, ""];
  });
  const advice =
    "If one is wrong, add it to `paths.source`, `paths.tests`, `paths.support` or `paths.ignore`.";
  return [...sections, `${advice}\n\`sp doctor --files --json\` lists every file.`].join("\n");
}

/** Uses the deepest folders that still fit on a screen. */
function grouped(paths: string[]): string[] {
  if (paths.length <= MAX_GROUPS) return paths;
  const atDepth = (depth: number) => {
    const groups = new Map<string, string[]>();
    for (const path of paths) {
      const parts = path.split("/");
      const rest = parts.length - 1 > depth ? "**" : `*${/\.\w+$/.exec(path) ?? ""}`;
      const key = [...parts.slice(0, Math.min(depth, parts.length - 1)), rest].join("/");
      groups.get(key)?.push(path) ?? groups.set(key, [path]);
    }
    return [...groups].map(([key, [first = "", ...more]]) =>
      more.length > 0 ? `${key} (${more.length + 1})` : first,
    );
  };
  return [4, 3, 2].map(atDepth).find((lines) => lines.length <= MAX_GROUPS) ?? atDepth(1);
}
