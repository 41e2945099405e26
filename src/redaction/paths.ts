import { realpathSync } from "node:fs";
import { pathToFileURL } from "node:url";

/** Where machines keep homes, temporary files, checkouts and toolchains. The same list everywhere. */
const MACHINE_FOLDER =
  /^\/(?:home|Users|root|tmp|var|private|usr|opt|nix|snap|mnt|srv|rustc|workspaces?|builds|github|__w|Library|Applications|System|Volumes)\/.|\/(?:node_modules|site-packages)\//;
const HOME = /^(?:\/(?:home|Users)|[A-Z]:\/Users)\/[^/]+\/?$/i;
const PATH_START = String.raw`(?<![\w.~/\\\])}>*%$-])(?<!\b(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS) )`;
const PATH_REST = String.raw`[^\s"'\`<>|:;,()[\]{}]*`;
const ABSOLUTE = new RegExp(
  String.raw`${PATH_START}(file://(?:/(?=[A-Za-z]:))?)?((?:[A-Za-z]:[\\/](?!/)|/(?!/))${PATH_REST})(?=(:\d|", line \d)?)`,
  "g",
);

/**
 * Returns a function that makes paths under `root` relative and takes the folders off other paths of this machine,
 * those under `alsoUnder` among them. Any other text that starts with a slash is taken for a URL's path.
 */
export function pathShortener(root: string, alsoUnder: string[]): (text: string) => string {
  const underRoot = new RegExp(
    `${PATH_START}(?:${spellings(root).join("|")})(?:[\\\\/]+(${PATH_REST})|(?![\\w-]|\\.\\w))`,
    "g",
  );
  // A container's root, such as /app, may as well start a URL's path; there only a file's extension tells.
  const likeUrl = (whole: string, rest: string) =>
    root.lastIndexOf("/") === 0 && whole.startsWith(root) && !rest.includes(".");
  const relative = (whole: string, rest = "") =>
    likeUrl(whole, rest) ? whole : rest.replace(/\\+/g, "/") || ".";
  const lastPart = (
    whole: string,
    url: string | undefined,
    printed: string,
    line: string | undefined,
  ) => {
    const path = printed.replace(/\\+/g, "/");
    const isFile = url || line || !path.startsWith("/") || MACHINE_FOLDER.test(path);
    if (!isFile && !alsoUnder.some((folder) => `${path}/`.startsWith(`${folder}/`))) return whole;
    return HOME.test(path) ? "~" : (path.split("/").findLast(Boolean) ?? whole);
  };
  return (text) =>
    /[\\/]/.test(text) ? text.replace(underRoot, relative).replace(ABSOLUTE, lastPart) : text;
}

/** Patterns for the ways in which programs print `root`. */
function spellings(root: string): string[] {
  const folders = [root, realPath(root)]
    .map((folder) => folder.replace(/[\\/]+$/, ""))
    .filter(Boolean);
  const texts = folders.flatMap((folder) => [
    pathToFileURL(folder).href,
    `file://${folder}`,
    folder,
  ]);
  const patterns = texts
    .sort((a, b) => b.length - a.length)
    .map((text) =>
      text
        .replace(/[.*+?^${}()|[\]]/g, "\\$&")
        .replace(/\\(?![.*+?^${}()|[\]])|\//g, "[\\\\/]{1,2}"),
    );
  return patterns.length > 0 ? patterns : ["(?!)"];
}

function realPath(folder: string): string {
  try {
    return realpathSync(folder);
  } catch {
    return folder; // A command may remove the folder that it ran in.
  }
}
