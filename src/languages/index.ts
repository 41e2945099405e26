export type Language = "js" | "python" | "go" | "rust" | "java";

const EXTENSIONS: [RegExp, Language][] = [
  [/\.[cm]?[jt]sx?$/, "js"],
  [/\.pyi?$/, "python"],
  [/\.go$/, "go"],
  [/\.rs$/, "rust"],
  [/\.java$/, "java"],
];

/** The language of a file, if it is one that the gate can parse. */
export function languageOf(path: string): Language | undefined {
  return EXTENSIONS.find(([extension]) => extension.test(path))?.[1];
}
