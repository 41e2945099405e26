import { join } from "node:path";
import { ASSIGNMENTS_FILE, HITS_FILE, type Instrumentation } from "../instrument.ts";
import type { TextRange } from "../language.ts";
import { partsOf, startsWith } from "../tree.ts";
import { scriptsOf } from "./components.ts";

/**
 * Loaded with Node's own `require`, past any runner's module registry, and so past its mocks. Jest
 * and Vitest say which test is running. Mocha and node:test are watched.
 */
const RUNTIME = String.raw`
const { openSync, readFileSync, writeSync } = require("node:fs");
const { createHook, executionAsyncResource } = require("node:async_hooks");
const hits = openSync(__dirname + "/${HITS_FILE}", "a");
const lines = readFileSync(__dirname + "/${ASSIGNMENTS_FILE}", "utf8").split("\n");
const assigned = new Map(lines.map((line) => line.split("\t").reverse()));
const tests = new Map();

let mochaTest;
const mocha = Object.keys(require.cache).find((path) => /mocha.lib.runnable\.c?js$/.test(path));
if (mocha) {
  const { prototype } = require(mocha);
  const { run } = prototype;
  prototype.run = function (...args) {
    mochaTest = this.type === "test" ? this : undefined;
    return run.apply(this, args);
  };
}

const OWNER = Symbol();
const ownerOf = (resource) =>
  /^(Test|TestHook|Suite)$/.test(resource?.constructor?.name) ? resource : resource?.[OWNER];
const usesNodeTest = process.moduleLoadList.some((name) => name.includes("test_runner"));
const init = (_id, _type, _trigger, resource) => {
  const owner = ownerOf(executionAsyncResource());
  if (owner) Reflect.defineProperty(resource, OWNER, { value: owner, configurable: true });
};
if (usesNodeTest) createHook({ init }).enable();

const pathOf = (test, up) => (test?.[up] ? pathOf(test[up], up) + " " + test.name : "");

function currentTest(global) {
  const vitest = global.__vitest_worker__?.current;
  if (vitest) return vitest.type === "suite" ? "" : pathOf(vitest, "suite") || vitest.name;
  const jest = global[Symbol.for("$$jest-matchers-object")]?.state;
  if (jest) return jest.currentConcurrentTestName?.() ?? jest.currentTestName ?? "";
  if (mochaTest) return mochaTest.fullTitle();
  const test = usesNodeTest ? ownerOf(executionAsyncResource()) : undefined;
  return test?.constructor.name === "Test" ? pathOf(test, "parent") : "";
}

module.exports = (id, global) => {
  const title = currentTest(global);
  if (!tests.has(title)) {
    const name = title.replace(/\s/g, " ").toWellFormed().trim();
    tests.set(title, { name, seen: new Set(), mutant: Number(assigned.get(name) ?? 0) });
  }
  const test = tests.get(title);
  if (!test.seen.has(id)) writeSync(hits, id + "\t" + test.name + "\n");
  test.seen.add(id);
  return test.mutant;
};
`;

/**
 * A function declaration is hoisted, so it works from the end of the file, in any module system.
 */
function probeFunction(folder: string): string {
  const path = JSON.stringify(join(folder, "runtime.cjs"));
  const modules = "globalThis.process.getBuiltinModule";
  const load = `(${modules} ? ${modules}("module").createRequire(${path}) : require)(${path})`;
  const call = `(__sp.hit || (__sp.hit = ${load}))(id, globalThis)`;
  return `function __sp(id) { try { return ${call}; } catch (error) { return 0; } }`;
}

const LISTS = /^(?:Block|SwitchBody)$/;
const BRACELESS = /^(?:If|For|While|Do)Statement$/;

export const instrumentation: Instrumentation = {
  files: { "runtime.cjs": RUNTIME },
  reportsLoading: true,
  bodyOf(file, fn) {
    const body = fn.name === "ArrowFunction" ? partsOf(fn).at(-1) : fn.getChild("Block");
    if (body?.name !== "Block") return body ? { ...rangeOf(body), isSwitchable: true } : undefined;
    // A directive and the call of `super` have to stay where they are.
    const fixed = partsOf(body).findLast((one) => startsWith(file, one, /^["']use |^super\s*\(/));
    return { from: fixed?.to ?? body.from + 1, to: body.to - 1, isSwitchable: true };
  },
  isStatement: (_, { name, parent }) =>
    /Statement$|^VariableDeclaration$/.test(name) &&
    (LISTS.test(parent?.name ?? "") || BRACELESS.test(parent?.name ?? "")),
  probe: (_, { from, to, parent }, id) =>
    LISTS.test(parent?.name ?? "")
      ? [{ at: from, text: `__sp(${id});` }]
      : [
          { at: from, text: `{__sp(${id});` },
          { at: to, text: "}", closes: true },
        ],
  enter(_, fn, { from, to }, { id, copies }) {
    const isBlock = fn.getChild("Block") !== null;
    const choices = copies.map(({ id: mutant, code }) =>
      isBlock
        ? `if (__spMutant === ${mutant}) {\n${code}\n} else `
        : `__sp(${id}) === ${mutant} ? (\n${code}\n) : `,
    );
    const start = isBlock
      ? `;var __spMutant = __sp(${id}); ${choices.join("")}{`
      : `(__sp(${id}), ${choices.join("")}(`;
    return [
      { at: from, text: start },
      { at: to, text: isBlock ? "\n}" : "))", closes: true },
    ];
  },
  runtime(file, id, folder) {
    const shebang = /^\uFEFF?(?:#!.*\n)?/.exec(file.text)?.[0].length ?? 0;
    // In a component, the first script's functions are visible to the second.
    const { from, to } = scriptsOf(file.path, file.text)[0] as TextRange;
    return [
      { at: Math.max(from, shebang), text: "// @ts-nocheck\n/* eslint-disable */\n" },
      { at: to, text: `\n;${probeFunction(folder)}\n__sp(${id});\n` },
    ];
  },
};

const rangeOf = ({ from, to }: TextRange) => ({ from, to });
