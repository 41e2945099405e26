import { MUTANT_TEXT } from "../tree.ts";

/** Gives a different value of the same type, so that a test can fail an assertion and not crash. */
const CHANGE = `return function change(value, depth = 0) {
  const inner = (part) => (depth > 2 || part == null ? part : change(part, depth + 1));
  const kind = Object.prototype.toString.call(value).slice(8, -1);
  if (value == null || kind === 'Symbol') return '${MUTANT_TEXT}';
  if (kind === 'Boolean') return !value;
  if (kind === 'Number') return value + 1 > value ? value + 1 : 0;
  if (kind === 'BigInt') return value + BigInt(1);
  if (kind === 'String') return value + '${MUTANT_TEXT}';
  if (kind === 'Date') return new Date(+value + 4e10 + 1001);
  if (kind === 'RegExp') return /${MUTANT_TEXT}/;
  if (kind === 'Array') return [...value.map(inner), value.length ? value[0] : '${MUTANT_TEXT}'];
  if (kind === 'Set') return new Set([...value].map(inner)).add('${MUTANT_TEXT}');
  const pairs = (all) => [...all].map(([key, one]) => [key, inner(one)]);
  if (kind === 'Map') return new Map(pairs(value)).set('${MUTANT_TEXT}', 1);
  if (ArrayBuffer.isView(value) && value.map) return value.map((one) => ++one);
  if (typeof value.then === 'function') return depth ? value : value.then((one) => change(one));
  if (typeof value === 'function') {
    return depth ? value : new Proxy(value, { apply: (...call) => change(Reflect.apply(...call)) });
  }
  if (value.next && value[Symbol.iterator]) {
    return (function* () { for (const one of value) yield inner(one); })();
  }
  const parts = pairs(Object.entries(value));
  const fields = Object.getOwnPropertyDescriptors(Object.fromEntries(parts));
  const copy = Object.create(Object.getPrototypeOf(value), fields);
  return parts.length ? copy : Object.assign(copy, { ${MUTANT_TEXT}: 1 });
}`.replace(/\n\s*/g, " ");

/** The result has the type `any`, so a runner that checks types accepts it anywhere. */
export const changedValue = (code: string): string => `Function("${CHANGE}")()((${code}))`;
