// Loading the whole of execa takes about a fifth of `sp test`. This bundler plugin leaves out the
// features that src/runner/process-tree.ts does not use. To use one, take it off these lists.
// The tests use the plugin too, so they run what is shipped.

/** Modules that do nothing unless an option asks for them. Their functions become empty ones. */
const UNUSED = [
  // Messages between processes.
  ...["lib/ipc/methods.js", "lib/ipc/ipc-input.js", "lib/ipc/graceful.js"],
  // Piping, converting, transforming and merging streams.
  ...["lib/pipe/setup.js", "lib/convert/add.js", "lib/transform/generator.js", "lib/io/iterate.js"],
  ...["lib/io/output-async.js", "lib/resolve/all-async.js"],
  // The `verbose` option, `execaSync` and template strings.
  ...["lib/verbose/start.js", "lib/verbose/complete.js", "lib/verbose/output.js"],
  ...["lib/methods/main-sync.js", "lib/methods/template.js"],
];

/** Modules that need more than empty functions in their place. */
const REPLACED = {
  "execa/index.js": `
    import { createExeca } from "./lib/methods/create.js";
    export const execa = createExeca(() => ({}));`,
  "execa/lib/ipc/buffer-messages.js": `
    export const waitForIpcOutput = () => [];
    export const getBufferedIpcOutput = () => [];`,
  // The original opens this process's stdin, stdout and stderr, to recognise them in options.
  "execa/lib/utils/standard-stream.js": `
    export const STANDARD_STREAMS = [];
    export const STANDARD_STREAMS_ALIASES = ["stdin", "stdout", "stderr"];
    export const isStandardStream = () => false;
    export const getStreamName = (fd) => STANDARD_STREAMS_ALIASES[fd];`,
  // This describes signals for error messages, which sp does not show.
  "human-signals/build/src/main.js":
    "export const signalsByName = new Proxy({}, { get: () => ({}) });",
  // These serve the `buffer` and `preferLocal` options.
  "get-stream/source/index.js": `
    export class MaxBufferError extends Error {}
    export { unused as default, unused as getStreamAsArray, unused as getStreamAsArrayBuffer };
    function unused() {}`,
  "npm-run-path/index.js": "export function npmRunPathEnv() {}",
  // This lets Windows start scripts. sp starts only a shell, by its full path.
  "cross-spawn/index.js":
    "export default { _parse: (command, args, options) => ({ command, args, options }) };",
};

export const trimExeca = {
  name: "trim-execa",
  transform(code, id) {
    const path = id.replaceAll("\\", "/").split("node_modules/").at(-1);
    if (Object.hasOwn(REPLACED, path)) return REPLACED[path];
    if (!UNUSED.some((unused) => path === `execa/${unused}`)) return null;
    const names = [...code.matchAll(/^export const (\w+)/gm)].map(([, name]) => name);
    return names.map((name) => `export const ${name} = () => {};`).join("\n");
  },
};
