import { readdirSync, readFileSync } from "node:fs";
import { Redactor } from "../../src/redaction/redactor.ts";
import { Output } from "../../src/runner/output.ts";

const folder = new URL("../fixtures/runner/", import.meta.url);

/**
 * Real runs, by "runner/name". A fixture file has several, each under a line `#### name (exit N):
 * command`. A report that the run wrote follows a line `==== path`.
 */
export const recordings = new Map(
  readdirSync(folder).flatMap((file) => {
    const runs = readFileSync(new URL(file, folder), "utf8")
      .split(/^#### /m)
      .slice(1);
    return runs.map((run) => {
      const [header, name, exit] = /^(\S+) \(exit (\d+)\).*\n/.exec(run);
      const [text, ...reports] = run.slice(header.length).split(/^==== \S+\.xml\n/m);
      return [`${file.replace(".txt", "")}/${name}`, { exit: Number(exit), text, reports }];
    });
  }),
);

export async function readChunks(
  chunks,
  exit,
  { cwd = "/project", env = {}, reports = [], ...options } = {},
) {
  const output = new Output({ cwd, ...options });
  for (const chunk of chunks) await output.write(Buffer.from(chunk));
  for (const report of reports) await output.addReportFile([report]);
  const result = await output.end(exit);
  const reading = new Redactor(cwd, env).reading(result.reading);
  return { ...result, reading, unredacted: result.reading.unredacted };
}

export async function readText(text, exit, options) {
  return (await readChunks([text], exit, options)).reading;
}

export function readRecording(name, exit = recordings.get(name).exit) {
  const { text, reports } = recordings.get(name);
  return readText(text, exit, { reports });
}
