// Changes that no test could fail without, since they only move, rename or delete code.

import type { SyntaxNode } from "@lezer/common";
import type { ParsedFile } from "./language.ts";
import { isInert, normalizedSource } from "./parse.ts";
import { childrenOf, textOf } from "./tree.ts";

/** A file before and after a change. A missing file is an empty one. */
export type Edited = [old: ParsedFile, now: ParsedFile];

const IMPORT = /^(?:Import\w+|(?:Use|Package)Declaration|PackageClause|ModItem)$/;
const IMPORT_TEXT = /^(?:export (?:\*|\{)|(?:const|var|let) [^=]+= require\([^()]*\)[.\w]*;?$)/;
/** CommonJS lists a file's exports in one statement. */
const EXPORT_LIST = /^(?:module\.exports = \{[\w\s,]*\};?$|__all__ =)/;

const OWN_VERSION = /^([\w \t]*\b_*version_*\b[\w:&' ]*= *["'])v?\d+\.\d+\.\d+[\w.+-]*(?=["'])/gim;

/** A text without the number in a line such as `__version__ = "1.2.3"`, which a release changes. */
export const withoutOwnVersion = (text: string): string => text.replace(OWN_VERSION, "$1");

/** What these files' change amounts to, in words, if it gives a test nothing new to notice. */
export function rearrangementOf(files: Edited[]): string | undefined {
  if (renamesOnly(files)) return "it only renames what it declares";
  const [old, now] = [0, 1].map((side) =>
    files.flatMap((pair) => statementsOf(pair[side] as ParsedFile)),
  ) as [Statement[], Statement[]];
  const left = new Map<string, Statement[]>();
  for (const one of old) left.get(one.form)?.push(one) ?? left.set(one.form, [one]);
  let moves = false;
  for (const [index, one] of now.entries()) {
    const origin = left.get(one.form)?.shift();
    if (!origin) return undefined;
    moves ||= origin.path !== one.path || (one.isDeclaration && origin !== old[index]);
    one.origin = origin;
  }
  // Other statements act when they run, so they must all stay, and in their order.
  const emptied = new Set(files.filter(([, file]) => file.text === "").map(([{ path }]) => path));
  const gone = [...left.values()].flat();
  if (gone.some(({ isDeclaration, path }) => !isDeclaration && !emptied.has(path)))
    return undefined;
  const acting = now.filter(({ isDeclaration }) => !isDeclaration);
  const isReordered = acting.some((one, index) => {
    const before = acting[index - 1];
    return before?.path === one.path && (before.origin?.order ?? 0) > (one.origin?.order ?? 0);
  });
  if (isReordered) return undefined;
  // If a name is still in use, something else now answers to it.
  const words = new Set(now.flatMap(({ form }) => form.match(/[\w$]+/g) ?? []));
  if (gone.some(({ name, path }) => name !== "" && !emptied.has(path) && words.has(name)))
    return undefined;
  const moved = now.filter(({ path, origin }) => origin?.path !== path);
  const homes = new Set(moved.flatMap(({ name, path }) => [name, ...homeOf(path)]));
  const before = new Set(files.flatMap(([file]) => wiringOf(file).map(wordsOf).map(String)));
  // Moved code is imported from its new home, and takes its own imports along.
  const followsMove = (entry: string) =>
    moved.length > 0 &&
    (before.has(String(wordsOf(entry))) || wordsOf(entry).some((word) => homes.has(word)));
  if (!files.flatMap((pair) => newWiring(pair)).every(followsMove)) return undefined;
  if (gone.length > 0) return moves ? "it only moves and deletes code" : "it only deletes code";
  if (moves) return "it only moves code";
  return files.every(keepsWiring) ? "it only sorts or removes imports" : undefined;
}

const wordsOf = (text: string): string[] => text.match(/[\w$]+/g) ?? [];

/** The words by which a file is imported: its name, or its folder's. */
function homeOf(path: string): string[] {
  const [name = "", folder = ""] = path
    .replace(/\.\w+$/, "")
    .split("/")
    .reverse();
  const isKnownByFolder = /^(?:index|mod|__init__)$/.test(name) || /\.(?:go|java)$/.test(path);
  return wordsOf(isKnownByFolder ? `${name} ${folder}` : name);
}

/** A file's imports and exports, an entry for each name. One that starts with "kept" does more. */
function wiringOf(file: ParsedFile): string[] {
  return childrenOf(file.top)
    .filter((node) => isWiring(file, node) && !isInert(file, node))
    .flatMap((node) => {
      const parts = childrenOf(node).flatMap((one) => [one, ...childrenOf(one)]);
      const names = [node, ...parts].flatMap((one) =>
        file.language.effects.importedNames(file, one),
      );
      // Go imports a package as `_` for what it does.
      return names.length > 0
        ? names.map((name) => (name[0] === "_" ? `kept ${name}` : String(name)))
        : `kept ${textOf(file, node).replace(/\W+/g, " ").trim()}`;
    });
}

/** The entries that a file gained. An export list that only got shorter has gained nothing. */
function newWiring([oldFile, newFile]: Edited, rename = (word: string) => word): string[] {
  const old = wiringOf(oldFile).map(wordsOf);
  const wasThere = (entry: string) => {
    const now = wordsOf(entry);
    return old.some((then) =>
      entry.startsWith("kept ")
        ? now.every((word) => then.includes(word) || then.map(rename).includes(word))
        : now.length === then.length &&
          then.every((word, at) => [word, rename(word)].includes(now[at] ?? "")),
    );
  };
  return wiringOf(newFile).filter((entry) => !wasThere(entry));
}

function keepsWiring([oldFile, newFile]: Edited): boolean {
  const now = wiringOf(newFile);
  return wiringOf(oldFile).every((entry) => !entry.startsWith("kept ") || now.includes(entry));
}

function isWiring(file: ParsedFile, node: SyntaxNode): boolean {
  const text = textOf(file, node);
  // An import that names nothing is there for what it does.
  if (/^import\s+(?:_\s+)?["']/.test(text) && node.name === "ImportDeclaration") return false;
  return (
    (IMPORT.test(node.name) && !text.includes("fn ")) ||
    IMPORT_TEXT.test(text) ||
    EXPORT_LIST.test(text)
  );
}

interface Statement {
  path: string;
  form: string;
  name: string;
  isDeclaration: boolean;
  order: number;
  origin?: Statement;
}

function statementsOf(file: ParsedFile): Statement[] {
  const { declaredName } = file.language.syntax;
  return childrenOf(file.top)
    .filter(
      (node) => !isInert(file, node) && !isWiring(file, node) && /\w/.test(textOf(file, node)),
    )
    .map((outer) => {
      const isExport =
        outer.name === "ExportDeclaration" && outer.lastChild?.name.endsWith("Declaration");
      const node = isExport ? (outer.lastChild as SyntaxNode) : outer;
      const name = declaredName(file, node);
      const isMethod = /^(?:MethodDecl|ImplItem)$/.test(node.name) || name === "init";
      const runsCode =
        /^(?:VariableDeclaration|AssignStatement)$/.test(node.name) &&
        /^[^>]*\w\(/.test(textOf(file, node));
      const form = normalizedSource({ ...file, top: node });
      return {
        path: file.path,
        form,
        name,
        isDeclaration: name !== "" && !isMethod && !runsCode,
        order: node.from,
      };
    });
}

/** Whether each changed name is one that these files declare, and has one new name that is free. */
function renamesOnly(files: Edited[]): boolean {
  const renamed = new Map<string, string>();
  const [oldNames, newNames, declared] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const [oldFile, newFile] of files) {
    const [old, now] = [oldFile, newFile].map(namesOf) as [Names, Names];
    if (old.rest !== now.rest) return false;
    for (const [index, { name, node }] of old.names.entries()) {
      const next = now.names[index]?.name as string;
      if ((renamed.get(name) ?? next) !== next) return false;
      renamed.set(name, next);
      oldNames.add(name);
      newNames.add(next);
      if (isLocal(oldFile, node)) declared.add(name);
    }
  }
  const changed = [...renamed].filter(([name, next]) => name !== next);
  const isSafe = ([name, next]: [string, string]) => declared.has(name) && !oldNames.has(next);
  const rename = (word: string) => renamed.get(word) ?? word;
  return (
    changed.length > 0 &&
    newNames.size === oldNames.size &&
    changed.every(isSafe) &&
    files.every((pair) => newWiring(pair, rename).length === 0)
  );
}

/** The name of a field or a method is often data, or part of an interface, so it does not count. */
function isLocal(file: ParsedFile, node: SyntaxNode): boolean {
  const { effects, syntax } = file.language;
  const isTopFunction = node.parent?.parent?.type.isTop && syntax.isFunction(node.parent);
  return (
    (isTopFunction || effects.declares(file, node)) &&
    !/Property|Field/.test(node.name + node.parent?.name)
  );
}

interface Names {
  names: { name: string; node: SyntaxNode }[];
  /** The normalized source without its imports, with one placeholder for every name. */
  rest: string;
}

function namesOf(file: ParsedFile): Names {
  const names: Names["names"] = [];
  const hide = (node: SyntaxNode) => {
    const isName =
      file.language.effects.identifiers.test(node.name) && !/Property|Field/.test(node.name);
    if (isName) names.push({ name: textOf(file, node), node });
    return isName;
  };
  const code = childrenOf(file.top).filter((node) => !isWiring(file, node));
  return { names, rest: code.map((top) => normalizedSource({ ...file, top }, hide)).join("") };
}
