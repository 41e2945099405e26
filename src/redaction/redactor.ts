import type { RawReading, Reading } from "../model/run.ts";
import { hasSecret, nameScrubber, scrub } from "./scrub.ts";

const MAX_WHY_LINES = 6;
const MAX_WHY_WIDTH = 200;
const MAX_NAME_WIDTH = 500;

export interface ReadingOptions {
  /** Test names that a ledger already has. A test keeps that spelling, so that names compare. */
  recorded?: Iterable<string>;
  /**
   * Keeps only those passed and skipped tests that are recorded or contain one of these texts,
   * which saves redacting a whole suite's names. Default: all are kept.
   */
  onlyMatching?: string[];
}

/** Makes text fit for a committed file or a comment. It reads nothing until it has to. */
export class Redactor {
  private readonly root: string;
  private readonly env: NodeJS.ProcessEnv;

  constructor(root: string, env: NodeJS.ProcessEnv) {
    this.root = root;
    this.env = env;
  }

  /** For text that a person or a reviewer wrote, and for lines of source. */
  prose(text: string): string {
    return scrub(text, this.root, this.env);
  }

  /** For text that a command printed while it ran in `cwd`. */
  output(text: string, cwd = this.root): string {
    return scrub(text, cwd, this.env);
  }

  /** For a test's name, or a text that is compared with names. */
  name(text: string, cwd = this.root): string {
    return shorten(nameScrubber(cwd, this.env)(text).replace(/\s/g, " "), MAX_NAME_WIDTH);
  }

  /** For a command that has to be stored unchanged, because it will be run again. */
  hasSecret(command: string): boolean {
    return hasSecret(command, this.env);
  }

  reading({ unredacted, ...summary }: RawReading, options: ReadingOptions = {}): Reading {
    const { cwd } = unredacted;
    const recorded = new Set(options.recorded);
    const isWanted = (name: string) =>
      recorded.has(name) || (options.onlyMatching?.some((text) => name.includes(text)) ?? true);
    const names = (all: string[]) => all.map((name) => this.name(name, cwd)).filter(isWanted);
    const why = unredacted.why.length === 0 ? [] : [this.output(unredacted.why.join("\n"), cwd)];
    return {
      ...summary,
      failed: unredacted.failed.map(({ name, cause }) => ({ name: this.name(name, cwd), cause })),
      passed: names(unredacted.passed),
      skipped: names(unredacted.skipped),
      why: why
        .flatMap((text) => text.split("\n"))
        .slice(0, MAX_WHY_LINES)
        .map((line) => shorten(line, MAX_WHY_WIDTH)),
    };
  }
}

const redactors = new Map<string, Redactor>();

/** The redactor for the user's own project at `root` (not a sandbox), made once per process. */
export function redactorFor(root: string): Redactor {
  const redactor = redactors.get(root) ?? new Redactor(root, process.env);
  redactors.set(root, redactor);
  return redactor;
}

function shorten(text: string, width: number): string {
  const short = text.trim();
  return short.length > width ? `${[...short].slice(0, width - 1).join("")}…` : short;
}
