import { readdirSync, readFileSync } from "node:fs";
import { Redactor } from "../../src/redaction/redactor.ts";
import { Output } from "../../src/runner/output.ts";

const folder = new URL("../fixtures/runner/", import.meta.url);

/**
 * Real runs, by "runner/name". A fixture file has several, each under a line `#### name (exit N):
 * command`.
 */
export const recordings = new Map(
  readdirSync(folder).flatMap((file) => {
    const runs = readFileSync(new URL(file, folder), "utf8")
      .split(/^#### /m)
      .slice(1);
    return runs.map((run) => {
      const [header, name, exit] = /^(\S+) \(exit (\d+)\).*\n/.exec(run);
      return [
        `${file.replace(".txt", "")}/${name}`,
        { exit: Number(exit), text: run.slice(header.length) },
      ];
    });
  }),
);

export async function readChunks(chunks, exit, { cwd = "/project", env = {}, ...options } = {}) {
  const output = new Output({ cwd, ...options });
  for (const chunk of chunks) await output.write(Buffer.from(chunk));
  const result = await output.end(exit);
  const reading = new Redactor(cwd, env).reading(result.reading);
  return { ...result, reading, unredacted: result.reading.unredacted };
}

export async function readText(text, exit, options) {
  return (await readChunks([text], exit, options)).reading;
}

export function readRecording(name, exit = recordings.get(name).exit) {
  return readText(recordings.get(name).text, exit);
}
