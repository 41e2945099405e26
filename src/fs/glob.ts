/**
 * Matches paths as .gitignore does: a folder matches everything below it, and a name with a
 * wildcard matches at any depth.
 */
export function matcher(globs: string[]): (path: string) => boolean {
  if (globs.length === 0) return () => false;
  // Most projects configure no globs, so `require` delays loading this until one does.
  const picomatch: typeof import("picomatch") = require("picomatch");
  const plain = globs.map((glob) => glob.replace(/^\.?\/|\/$/g, "") || "**");
  const anchored = plain.map((glob) => (/^[^/]*\*[^/]*$/.test(glob) ? `**/${glob}` : glob));
  const isMatch = picomatch([...anchored, ...anchored.map((glob) => `${glob}/**`)], {
    dot: true,
    nonegate: true,
  });
  return (path) => isMatch(path);
}
