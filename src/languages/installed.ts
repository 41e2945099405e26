// What a sandbox needs to know about the folders that toolchains install and build into.
import { LANGUAGES, languageOf } from "./index.ts";
import type { InstalledKind } from "./language.ts";

/** What a toolchain keeps in a folder, given by its absolute path. */
export function installedKind(folder: string): InstalledKind | undefined {
  return LANGUAGES.map(({ sandbox }) => sandbox?.installedKind?.(folder)).find(Boolean);
}

/** Whether this is the name of a folder in which a language's tools keep a cache. */
export function isToolCache(name: string): boolean {
  return LANGUAGES.some(({ sandbox }) => sandbox?.caches?.test(name));
}

/** Whether this is the name of a folder in which a build tool generates source code. */
export function isGeneratedFolder(name: string): boolean {
  return LANGUAGES.some(({ sandbox }) => sandbox?.generatedFolder === name);
}

/** The names under which the package in this folder would be installed. */
export function packageNames(folder: string): string[] {
  return LANGUAGES.flatMap(({ sandbox }) => sandbox?.packageName?.(folder) ?? []);
}

/**
 * The variables that make imports find these source files before any installed copy of them.
 * Empty if their languages have no such variable.
 */
export function preferSource(
  env: NodeJS.ProcessEnv,
  root: string,
  paths: string[],
): NodeJS.ProcessEnv {
  const variables = LANGUAGES.map((language) => {
    const own = paths.filter((path) => languageOf(path) === language);
    return own.length > 0 ? language.sandbox?.preferSource?.(env, root, own) : {};
  });
  return Object.assign({}, ...variables);
}

/** The variables that speed up a run of mutants. */
export function forMutants(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.assign({}, ...LANGUAGES.map(({ sandbox }) => sandbox?.forMutants?.(env)));
}

export function isRelocatable(folder: string): boolean {
  return LANGUAGES.some(({ sandbox }) => sandbox?.relocation?.isPossible(folder));
}

/** If `copy` is a copy of an environment, makes it stop referring to the original. */
export function relocateEnvironment(copy: string): void {
  for (const { sandbox } of LANGUAGES) {
    if (sandbox?.relocation?.isPossible(copy)) sandbox.relocation.fix(copy);
  }
}

/** The caches that a confined command may write to, where writes cannot be thrown away. */
export function sharedCaches(env: NodeJS.ProcessEnv, home: string): string[] {
  return LANGUAGES.flatMap(({ sandbox }) => sandbox?.sharedCaches?.(env, home) ?? []);
}

/**
 * A cache of test results knows only the inputs that were declared to it, and so may replay a pass
 * for code that has changed. This environment turns such caches off.
 */
export function withoutResultCaches(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const variables = LANGUAGES.map(({ sandbox }) => sandbox?.withoutResultCaches?.(env));
  return Object.assign({}, env, ...variables);
}
