import { realpathSync } from "node:fs";
import { pathToFileURL } from "node:url";

/** Where systems keep homes, temporary files, checkouts and toolchains. */
const SYSTEM_FOLDERS = `home Users root tmp var private usr opt nix snap mnt srv rustc workspaces?
  builds github __w Library Applications System Volumes`.split(/\s+/);
const MACHINE_PATH = new RegExp(
  `^/(?:${SYSTEM_FOLDERS.join("|")})/.|/(?:node_modules|site-packages)/`,
);
const HOME = /^(?:\/(?:home|Users)|[A-Z]:\/Users)\/[^/]+\/?$/i;
const NOT_AFTER_HTTP_METHOD = String.raw`(?<!\b(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS) )`;
const PATH_START = String.raw`(?<![\w.~/\\\])}>*%$-])${NOT_AFTER_HTTP_METHOD}`;
const PATH_REST = String.raw`[^\s"'\`<>|:;,()[\]{}]*`;
const FILE_URL = "(file://(?:/(?=[A-Za-z]:))?)?";
const LINE_NUMBER = String.raw`(?=(:\d|", line \d)?)`;
const ABSOLUTE = new RegExp(
  String.raw`${PATH_START}${FILE_URL}((?:[A-Za-z]:[\\/](?!/)|/(?!/))${PATH_REST})${LINE_NUMBER}`,
  "g",
);

/**
 * Returns a function that makes paths under `root` relative. Of other paths on this machine,
 * including those under `machineFolders`, it keeps the last part, after `prefix`. Any other text
 * that starts with a slash is taken for the path of a URL, and kept.
 */
export function pathShortener(
  root: string,
  machineFolders: string[],
  prefix = "",
): (text: string) => string {
  const underRoot = new RegExp(
    `${PATH_START}(?:${patternsFor(root).join("|")})(?:[\\\\/]+(${PATH_REST})|(?![\\w-]|\\.\\w))`,
    "g",
  );
  // A container's root, such as /app, could also start a URL. Only a file extension tells.
  const looksLikeUrl = (whole: string, rest: string) =>
    root.lastIndexOf("/") === 0 && whole.startsWith(root) && !rest.includes(".");
  const relative = (whole: string, rest = "") =>
    looksLikeUrl(whole, rest) ? whole : rest.replace(/\\+/g, "/") || ".";
  const lastPart = (whole: string, url = "", printed = "", line = "") => {
    const path = printed.replace(/\\+/g, "/");
    const isFile = url || line || !path.startsWith("/") || MACHINE_PATH.test(path);
    if (!isFile && !machineFolders.some((folder) => `${path}/`.startsWith(`${folder}/`))) {
      return whole;
    }
    return prefix + (HOME.test(path) ? "~" : (path.split("/").findLast(Boolean) ?? whole));
  };
  return (text) =>
    /[\\/]/.test(text) ? text.replace(underRoot, relative).replace(ABSOLUTE, lastPart) : text;
}

/** Patterns for the ways in which programs print `root`. */
function patternsFor(root: string): string[] {
  const patterns = [root, realPath(root)]
    .map((folder) => folder.replace(/[\\/]+$/, ""))
    .filter(Boolean)
    .flatMap((folder) => [pathToFileURL(folder).href, `file://${folder}`, folder])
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
