import fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { HOSTS } from "../../src/agents/hosts.ts";
import { withBlock, withoutBlock } from "../../src/agents/marked-block.ts";
import { entriesOf, withHooks, withoutHooks } from "../../src/agents/settings.ts";

const OPTIONS = { seed: 7, numRuns: 400 };
const { hooks } = HOSTS.claude;
const entries = entriesOf("claude", hooks, "");

const gap = fc.constantFrom("", " ", "\n", "\r\n\t", " /* a, b } */ ", " // c, ]\n");
const list = (open, close, items) =>
  fc
    .tuple(items, fc.array(gap, { minLength: 4, maxLength: 4 }), fc.boolean())
    .map(([all, gaps, trailing]) => {
      if (all.length === 0) return open + (gaps[0].trim() ? gaps[0] : "") + close;
      const body = all.join(`${gaps[1]},${gaps[2]}`) + (trailing ? "," : "");
      return open + gaps[0] + body + gaps[3] + close;
    });
const object = (fields) =>
  list(
    "{",
    "}",
    fc
      .record(fields, { requiredKeys: [] })
      .map((some) => Object.entries(some).map(([key, value]) => `"${key}": ${value}`)),
  );
const event = list(
  "[",
  "]",
  fc.subarray(['{"hooks":[{"command":"curl http://x"}]}', "{}", "null"]),
);
const settings = object({
  model: fc.constant('"a//b"'),
  hooks: object({ Stop: event, Other: event }),
  env: fc.constant("{}"),
});

test("hooks go into settings of any layout once, and come out leaving every byte as it was", () => {
  fc.assert(
    fc.property(settings, (text) => {
      const added = new Set();
      const merged = withHooks(text, hooks, entries, added);
      const errors = [];
      const [before, after] = [parse(text), parse(merged, errors, { allowTrailingComma: true })];
      expect(errors).toEqual([]);
      const appended = entries.map(([name, entry]) => [
        name,
        [...(before.hooks?.[name] ?? []), entry],
      ]);
      expect(after).toEqual({
        ...before,
        hooks: { ...before.hooks, ...Object.fromEntries(appended) },
      });
      expect(withHooks(merged, hooks, entries, added)).toBe(merged);
      expect(withoutHooks(merged, hooks, added)).toBe(text);
    }),
    OPTIONS,
  );
});

test("a block goes into any text once, and comes out leaving every byte as it was", () => {
  const markers = ["<b>", "</b>"];
  const texts = fc.tuple(fc.array(fc.constantFrom("a", " ", "\n")), fc.constantFrom("\n", "\r\n"));
  fc.assert(
    fc.property(texts, ([parts, eol]) => {
      const text = parts.join("").replaceAll("\n", eol);
      const merged = withBlock(withBlock(text, markers, "old", "f"), markers, "new", "f");
      expect(merged.match(/^(old|new)/gm)).toEqual(["new"]);
      expect(withoutBlock(merged, markers, "f")).toBe(text);
    }),
    OPTIONS,
  );
});
