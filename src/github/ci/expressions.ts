// The part of GitHub's expression language that workflows use to pick versions and steps.

/** What expressions can name, such as `matrix.node`. Anything else, a secret too, is unknown. */
export type Contexts = Record<string, unknown>;

const TOKEN = /'(?:[^']|'')*'|[\w.-]+|[=!<>]=|&&|\|\||\S/g;
const EXPRESSION = /\$\{\{(.*?)\}\}/gs;
const LITERALS: Contexts = { true: true, false: false, null: null };

const textOf = (value: unknown) => String(value ?? "");
const folded = (value: unknown) => textOf(value).toLowerCase();

const FUNCTIONS: Record<string, (...args: unknown[]) => unknown> = {
  always: () => true,
  success: () => true,
  failure: () => false,
  cancelled: () => false,
  startswith: (text, part) => folded(text).startsWith(folded(part)),
  endswith: (text, part) => folded(text).endsWith(folded(part)),
  contains: (text, part) => folded(text).includes(folded(part)),
  format: (text, ...values) => textOf(text).replace(/\{(\d)\}/g, (_, at) => textOf(values[at])),
};

/** Binary operators, from the loosest to the tightest. */
const OPERATORS: Record<string, (left: unknown, right: unknown) => unknown>[] = [
  { "||": (left, right) => left || right },
  { "&&": (left, right) => left && right },
  {
    "==": (left, right) => folded(left) === folded(right),
    "!=": (left, right) => folded(left) !== folded(right),
  },
  {
    "<": (left, right) => Number(left) < Number(right),
    "<=": (left, right) => Number(left) <= Number(right),
    ">": (left, right) => Number(left) > Number(right),
    ">=": (left, right) => Number(left) >= Number(right),
  },
];

const own = <Value>(object: Record<string, Value>, key: string): Value | undefined =>
  Object.hasOwn(object, key) ? object[key] : undefined;

/** An unknown name or function counts as null, and makes `isKnown` false. */
function evaluate(source: string, contexts: Contexts): { value: unknown; isKnown: boolean } {
  const tokens = source.match(TOKEN) ?? ([] as string[]);
  let isKnown = true;
  const unknown = () => {
    isKnown = false;
    return null;
  };
  function binary(level = 0): unknown {
    const operators = OPERATORS[level];
    if (!operators) return operand();
    let value = binary(level + 1);
    while (Object.hasOwn(operators, tokens[0] ?? "")) {
      value = operators[tokens.shift() as string]?.(value, binary(level + 1));
    }
    return value;
  }
  function list(): unknown[] {
    const values = [];
    while (tokens.length > 0 && tokens[0] !== ")") {
      if (tokens[0] === ",") tokens.shift();
      else values.push(binary());
    }
    tokens.shift();
    return values;
  }
  function operand(): unknown {
    const token = tokens.shift() ?? "";
    if (token === "!") return !operand();
    if (token === "(") return list()[0];
    if (token.startsWith("'")) return token.slice(1, -1).replaceAll("''", "'");
    if (/^\d/.test(token)) return token;
    if (tokens[0] !== "(") return lookUp(token);
    tokens.shift();
    return (own(FUNCTIONS, token.toLowerCase()) ?? unknown)(...list());
  }
  function lookUp(name: string): unknown {
    const [context = "", ...keys] = name.split(".");
    const start = own({ ...LITERALS, ...contexts }, context);
    const value = keys.reduce((at, key) => own(Object(at), key), start);
    // Rows of a matrix may leave a key out, which then reads as empty.
    const isOptional = context === "matrix" && start !== undefined;
    return value !== undefined ? value : isOptional ? null : unknown();
  }
  const value = binary();
  return { value, isKnown: isKnown && tokens.length === 0 };
}

/** The text with each `${{ }}` replaced by its value, or undefined if one is not known. */
export function interpolate(text: string, contexts: Contexts): string | undefined {
  let isKnown = true;
  const result = text.replace(EXPRESSION, (_, source: string) => {
    const result = evaluate(source, contexts);
    isKnown &&= result.isKnown;
    return textOf(result.value);
  });
  // Values must not add up to a new expression, which GitHub would then evaluate.
  return isKnown && !/\$\{\{(?! (?:github\.workspace|runner\.temp) \}\})/.test(result)
    ? result
    : undefined;
}

/** Whether a step's `if` holds. What is unknown, such as a cache hit, is taken to be absent. */
export function holds(condition: string, contexts: Contexts): boolean {
  const source = condition.replace(EXPRESSION, "($1)");
  const { value } = evaluate(source, contexts);
  return Boolean(value) && value !== "false";
}
