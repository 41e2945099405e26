import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { RawReading, Reading } from "../model/run.ts";
import { stripControlCodes } from "../runner/control-codes.ts";
import { blank, findDisallowed, type InRepository, type TextKind } from "./allow-list.ts";
import { maskSpans, type Span } from "./mask.ts";
import { pathShortener } from "./paths.ts";
import { Repository } from "./repository.ts";
import { shorten, spellNames } from "./test-names.ts";
import { ValueFinder, type ValueMatch } from "./value-finder.ts";
import { isPlaceholder, secretValues } from "./variables.ts";

const MAX_WHY_LINES = 6;
const MAX_WHY_WIDTH = 200;
const PATH_ARGUMENT = /(?<![^\s"'=(])(?:[A-Z]:)?[^\s"'`:;&|<>()=[\]]{8,500}/g;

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
  private readonly repository: Repository;
  private values: ValueFinder | undefined;

  constructor(root: string, env: NodeJS.ProcessEnv) {
    this.root = root;
    this.env = env;
    this.repository = new Repository(root);
  }

  /** For text that a person or a reviewer wrote, and for lines of source. */
  prose(text: string): string {
    return this.mask(this.shortener(this.root)(stripControlCodes(text)), "prose");
  }

  /** For text that a command printed while it ran in `cwd`. */
  output(text: string, cwd = this.root): string {
    return this.mask(this.shortener(cwd)(stripControlCodes(text)), "output");
  }

  /** For a command that is only shown. A shortened path gets a mask, so nobody runs the result. */
  command(text: string): string {
    return this.mask(this.shortener(this.root, "[redacted]/")(stripControlCodes(text)), "command");
  }

  /** For a command that has to be stored unchanged, because it will be run again. */
  hasSecret(command: string): boolean {
    const text = stripControlCodes(command);
    return this.mask(text, "command") !== text;
  }

  reading({ unredacted, ...summary }: RawReading, options: ReadingOptions = {}): Reading {
    const { cwd, failed, passed, skipped } = unredacted;
    // Which folders are this machine's must not decide a name, since CI has others.
    const shortenPaths = pathShortener(cwd, []);
    const plain = (name: string) =>
      shortenPaths(stripControlCodes(name)).replace(/\s/g, " ").trim();
    const failing = new Set(failed.map(({ name }) => plain(name)));
    const [passing, skipping] = [passed.map(plain), skipped.map(plain)];
    const isWanted = (name: string) =>
      failing.has(name) || (options.onlyMatching?.some((text) => name.includes(text)) ?? true);
    const why = unredacted.why.length > 0 ? this.output(unredacted.why.join("\n"), cwd) : undefined;
    this.repository.preferFilesNamedIn([...failing].slice(0, 100).join("\n"));
    const spellings = spellNames(
      [...new Set([...failing, ...passing, ...skipping])],
      new Set(options.recorded),
      {
        maskValues: (name) => maskSpans(name, this.findValues(name, "name")),
        findDisallowed: (name) => findDisallowed(name, "output", this.has),
      },
      isWanted,
    );
    const spelled = (names: string[]) => names.flatMap((name) => spellings.get(name) ?? []);
    return {
      ...summary,
      failed: failed.map(({ name, cause }) => ({ name: spellings.get(plain(name)) ?? "", cause })),
      passed: spelled(passing),
      skipped: spelled(skipping),
      why: why?.split("\n", MAX_WHY_LINES).map((line) => shorten(line, MAX_WHY_WIDTH)) ?? [],
    };
  }

  private mask(text: string, kind: TextKind): string {
    this.repository.preferFilesNamedIn(text);
    const masked = maskSpans(text, this.findValues(text, kind));
    const has: InRepository = (token, withDrafts) =>
      (kind !== "output" && this.repository.isCommitId(token)) || this.has(token, withDrafts);
    const judged = kind === "command" ? this.withoutExistingPaths(masked) : masked;
    return maskSpans(masked, findDisallowed(judged, kind, has)).replace(/(\[redacted\])\1+/g, "$1");
  }

  /** The name of a build's output or of a temporary folder may be random, but is no secret. */
  private withoutExistingPaths(command: string): string {
    return command.replace(PATH_ARGUMENT, (path) =>
      existsSync(resolve(this.root, path)) ? blank(path) : path,
    );
  }

  private readonly has: InRepository = (text, withDrafts) =>
    this.repository.contains(text, withDrafts);

  private findValues(text: string, kind: TextKind | "name"): Span[] {
    this.values ??= new ValueFinder(
      secretValues([...Object.entries(this.env), ...this.repository.localVariables()]),
    );
    return this.values
      .find(text)
      .filter(
        ({ secret }) => (kind === "output" && secret.isCredential) || !isPlaceholder(secret.value),
      )
      .filter((match) => !this.isCoincidence(text, match))
      .map(({ start, end, secret }) => ({
        start,
        end,
        label: kind === "name" ? `$${secret.name.replace(/[^\w.-]/g, "_")}` : undefined,
      }));
  }

  /**
   * A value that reads like ordinary text may be in the repository for other reasons. That is
   * enough to keep a setting. A credential is kept only in a phrase that the repository has, such
   * as a test's title, where a mask would give it away.
   */
  private isCoincidence(text: string, { start, end, secret }: ValueMatch): boolean {
    const found = text.slice(start, end);
    if (findDisallowed(found, "prose", () => false).length > 0) return false;
    if (!secret.isCredential && this.has(found, true)) return true;
    const before = /\w+\W{1,3}$/.exec(text.slice(Math.max(0, start - 40), start))?.[0];
    const after = /^\W{1,3}\w+/.exec(text.slice(end, end + 40))?.[0];
    return Boolean(
      (before && this.has(before + found, true)) || (after && this.has(found + after, true)),
    );
  }

  private shortener(cwd: string, prefix = ""): (text: string) => string {
    const folders = [this.env.HOME, this.env.TMPDIR, /^\/[^/]+/.exec(cwd)?.[0]];
    return pathShortener(
      cwd,
      folders.flatMap((folder) => folder?.replace(/\/$/, "") || []),
      prefix,
    );
  }
}

const redactors = new Map<string, Redactor>();

/** The redactor for the user's own project at `root` (not a sandbox), made once per process. */
export function redactorFor(root: string): Redactor {
  const redactor = redactors.get(root) ?? new Redactor(root, process.env);
  redactors.set(root, redactor);
  return redactor;
}
