// Vue and Svelte files, of which only the scripts are parsed.
import type { TextRange } from "../language.ts";

export const isComponent = (path: string): boolean => /\.(?:vue|svelte)$/.test(path);

export function scriptsOf(path: string, text: string): TextRange[] {
  if (!isComponent(path)) return [{ from: 0, to: text.length }];
  // An attribute such as `generic="T extends Map<K, V>"` may contain the closing bracket.
  const scripts = /^(\uFEFF?\s?<script\b(?:"[^"]*"|[^">])*>)(.*?)<\/script>/gms;
  return [...text.matchAll(scripts)].map(({ index, 1: tag = "", 2: code = "" }) => {
    return { from: index + tag.length, to: index + tag.length + code.length };
  });
}

export function blankMarkup(text: string, path: string): string {
  const blank = (markup: string) => markup.replace(/[^\n]/g, " ");
  let end = 0;
  const parts = scriptsOf(path, text).map(({ from, to }) => {
    const before = blank(text.slice(end, from));
    end = to;
    return before + text.slice(from, to);
  });
  return parts.join("") + blank(text.slice(end));
}
