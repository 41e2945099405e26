// Users commit a copy of dist/, so this bundler plugin keeps it small.
import { createRequire } from "node:module";

const WORDS = "src/redaction/english-words.cjs";

export const shrink = {
  name: "shrink",
  // @actions/http-client needs undici only for a method that sp does not call.
  resolveId: (id) => (id === "undici" ? "\0undici" : null),
  load(id) {
    if (id === "\0undici") return "export class ProxyAgent {}";
    return id.replaceAll("\\", "/").endsWith(WORDS) ? packWords(createRequire(id)(id)) : null;
  },
  // Rolldown's few helpers get a file of their own. Each bundle takes them in instead.
  generateBundle(_, files) {
    const runtime = files["lib/rolldown-runtime.cjs"];
    if (!runtime) return;
    delete files[runtime.fileName];
    const helpers = `(exports=>{${runtime.code};return exports})({})`;
    for (const file of Object.values(files)) {
      file.code = file.code.replace(/require\("[./lib]+rolldown-runtime\.cjs"\)/, () => helpers);
    }
  },
};

/** Writes each sorted word as the length that it shares with the last one, and then the rest. */
function packWords(words) {
  const sorted = [...new Set(words)].filter((word) => !/\d/.test(word)).sort();
  const packed = sorted.map((word, index) => {
    const last = sorted[index - 1] ?? "";
    let shared = 0;
    while (shared < 9 && word[shared] === last[shared]) shared++;
    return shared + word.slice(shared);
  });
  return `let last = "";
    module.exports = ${JSON.stringify(packed.join(""))}
      .match(/\\d\\D*/g)
      .map((part) => (last = last.slice(0, part[0]) + part.slice(1)));`;
}
