import { posix } from "node:path";
import { type ProjectFiles, type Toolchain, usualCommandWith } from "../toolchain.ts";

const setupGo = {
  name: "actions/setup-go",
  commit: "b7ad1dad31e06c5925ef5d2fc7ad053ef454303e",
  version: "v7.0.0",
};

/** `./...` stops at another module, so each module of a workspace is named. */
function testCommand({ read }: ProjectFiles): string {
  const used = [...read("go.work").matchAll(/^(?:use)?\s+(\.[\w./-]*)\s*(?:\/\/.*)?$/gm)];
  const folders = used.length > 0 ? used.map(([, folder = ""]) => folder) : ["."];
  return `go test ${folders.map((folder) => `./${posix.join(folder, "...")}`).join(" ")}`;
}

export const go: Toolchain = {
  name: "Go",
  manifest: /^go\.(?:mod|work)$/,
  programs: /^(?:go|gotestsum)$/,
  runsTests: /^(?:(?:rich)?go test|gotestsum|ginkgo)\b/,
  testFiles: /_test\.go$/,
  setUpBy: /setup-go/,
  actions: [setupGo],
  testCommand,
  fromCi: usualCommandWith(/ --?(?:tags[= ](?:"[\w, ]+"|[\w,]+)|short\b|p[= ]1\b)/g),
  standsAlone: ({ nearest }) => !nearest("go.work"),
  // There is no `go mod download`: it edits go.work.sum, and `go test` fetches what it needs.
  setupSteps({ nearest }) {
    const file = nearest("go.work") ?? nearest("go.mod");
    // An old `go` line names only the language's version, and the tests may need a newer library.
    const isOld = /^go 1\.(?:1?\d|20)\b/m.test(file?.beside.read(file.name) ?? "");
    const inputs = file && !isOld ? { "go-version-file": file.path } : { "go-version": "stable" };
    return [{ action: setupGo, inputs }];
  },
};
