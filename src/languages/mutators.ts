import type { SyntaxNode } from "@lezer/common";
import type { ParsedFile, TextRange } from "./language.ts";
import {
  ancestorsOf,
  closest,
  isTopLevel,
  MUTANT_TEXT,
  partsOf,
  startsWith,
  textOf,
} from "./tree.ts";

/** From the likeliest to be killed by a test that checks the code, to the least likely. */
export const EDIT_KINDS = [
  "result",
  "condition",
  "store",
  "call",
  "operator",
  "value",
  "text",
  "return",
] as const;

/** A small change to code: `text` replaces the range. */
export interface Edit extends TextRange {
  text: string;
  /** What to show people in place of a long `text`. */
  shown?: string;
  kind: (typeof EDIT_KINDS)[number];
}

/** Lists the edits of one sort that can be made to a node, not counting the nodes inside it. */
type Mutator = (file: ParsedFile, node: SyntaxNode) => Edit[];

/** An assignment to a field, to an element or through a pointer. */
const ASSIGNS = /^(?:\*[\w.]+|\w+[.[][\w.[\]#"']+) *=(?!=)/;
const FILLS_COLLECTION = /^[\w.#]+\.(?:push\w*|append|add|insert|put|set|extend)\(/;

const DELETES = /^del(?:ete)? /;
const RAISES = /^(?:raise|throw) /;

const CALLS = /^(?:await |_(?:, _)* = )?([\w.#:]+)\(/;
/** Without such a call a test hangs, or leaks what it opened, and so shows nothing. */
const COORDINATES = /lock|wait|sleep|close|release|notify_?all|done$/i;
const CONTINUES = /^(?:super|this|cb|callback|next|resolve|reject)\b/i;

const NO_EFFECT = /^(?:pass|global|nonlocal|return;?\s*$|return \w+;?$|import|from|use|\.\.\.)/;

const OPPOSITES: Record<string, string> = {
  ...{ "==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<" },
  ...{ "&&": "||", "||": "&&", "<<": ">>", ">>": "<<", "&": "|", "|": "&" },
  ...{ "+": "-", "-": "+", "*": "+", "/": "*", "%": "*", "++": "--", "--": "++" },
  ...{ "+=": "-=", "-=": "+=", "*=": "+=", "/=": "*=", "|=": "&=" },
};
const BOOLEANS = new Map(
  Object.entries({ true: "false", false: "true", True: "False", False: "True" }),
);

function replace({ from, to }: TextRange, text: string | undefined, kind: Edit["kind"]): Edit[] {
  return text === undefined ? [] : [{ from, to, text, kind }];
}

function oppositeOf({ language }: ParsedFile, operator: string): string | undefined {
  const opposites = { ...OPPOSITES, ...language.mutation.opposites };
  return Object.hasOwn(opposites, operator) ? opposites[operator] : undefined;
}

const changeResult: Mutator = (file, node) => {
  const { syntax, mutation } = file.language;
  const values = mutation.returnedValues(file, node);
  if (values.length === 0) return [];
  const fn = ancestorsOf(node).find(syntax.isFunction);
  const types = (fn && mutation.resultTypes?.(file, fn)) ?? [];
  const [call] = values as [SyntaxNode];
  if (types.length > values.length)
    return replace(call, mutation.otherValues?.(textOf(file, call), types), "result");
  // Of several results, the first is the one that tests look at most.
  return values.flatMap((value, index) =>
    changeValue(file, value, types[index] ?? "", index === 0 ? "result" : "value"),
  );
};

const changeAssignedValue: Mutator = (file, node) => {
  const { syntax, mutation } = file.language;
  const values = mutation.assignedValues?.(node) ?? [];
  if (values.length === 0 || !closest(node, syntax.isFunction)) return [];
  const kind = node.name.startsWith("Yield") ? "result" : "value";
  const type = mutation.finalType?.(file, node);
  if (!mutation.changedValue && !type) return [];
  return values.flatMap((value) => changeValue(file, value, type ?? "", kind));
};

function changeValue(
  file: ParsedFile,
  value: SyntaxNode,
  type: string,
  kind: Edit["kind"],
): Edit[] {
  const { syntax, mutation } = file.language;
  const code = textOf(file, value);
  const isLeftAlone = mutation.literals.simple.test(value.name) || syntax.isFunction(value);
  if (isLeftAlone || mutation.isSkipped(file, value)) return [];
  const other = mutation.otherValue(code, type, file.path);
  if (!mutation.changedValue) return replace(value, other, kind);
  if (code.startsWith("*")) return [];
  const changed = replace(value, mutation.changedValue(code), kind);
  return [
    ...changed.map((edit) => ({ ...edit, shown: `changed(${code})` })),
    // A constant also skips a call's effects, and makes keys that were distinct equal.
    ...(code.includes("(") ? replace(value, other, "call") : []),
  ];
}

const negateCondition: Mutator = (file, node) => {
  const { syntax, mutation } = file.language;
  if (!syntax.conditionals.test(node.name)) return [];
  return syntax.conditionsOf(file, node).flatMap((test) => {
    if (startsWith(file, test, /^let\b/))
      return replace(test, mutation.failMatch?.(textOf(file, test)), "condition");
    // A comparison has its operator reversed instead.
    if (test.getChild("CompareOp")) return [];
    return replace(test, `${mutation.not}(${textOf(file, test)})`, "condition");
  });
};

/** A setter has no result and no operator, so the only way to break it is to skip what it does. */
const skipStatement: Mutator = (file, node) => {
  const { statements, blocks, disable, isSkipped, finalType } = file.language.mutation;
  const isInBlock = blocks.test(node.parent?.name ?? "");
  if (!statements.test(node.name) || !(isInBlock || isTopLevel(node))) return [];
  const code = textOf(file, node);
  // At the top of a file, an assignment is most often an export.
  if (!isInBlock && !CALLS.test(code)) return [];
  if (finalType?.(file, node.firstChild ?? node)) return [];
  if (RAISES.test(code)) return replace(node, disable(code), "condition");
  if (ASSIGNS.test(code) || FILLS_COLLECTION.test(code) || DELETES.test(code))
    return replace(node, disable(code), "store");
  const callee = CALLS.exec(code)?.[1];
  const isCall =
    callee &&
    ![COORDINATES, CONTINUES].some((one) => one.test(callee)) &&
    !isSkipped(file, node.firstChild ?? node);
  return isCall ? replace(node, disable(code), "call") : [];
};

const reverseUpdate: Mutator = (file, node) =>
  file.language.mutation.updateOperators.test(node.name)
    ? replace(node, oppositeOf(file, textOf(file, node)), "operator")
    : [];

const dropUnaryOperator: Mutator = (file, node) => {
  const { syntax, mutation } = file.language;
  const operator = mutation.unaryExpressions.test(node.name) ? partsOf(node)[0] : undefined;
  if (!operator || !["-", mutation.not.trim()].includes(textOf(file, operator))) return [];
  const outer = node.parent?.name === "ParenthesizedExpression" ? node.parent.parent : node.parent;
  // Negating the whole condition already gives this mutant.
  return syntax.conditionals.test(outer?.name ?? "") ? [] : replace(operator, "", "operator");
};

const swapBinaryOperator: Mutator = (file, node) => {
  const { binaryExpressions, allowsStringArithmetic } = file.language.mutation;
  if (!binaryExpressions.test(node.name)) return [];
  // An operator may be two words, such as `is not`.
  const parts = partsOf(node);
  const [first, last] = [parts[1], parts.at(-2)];
  if (!first || !last) return [];
  const operator = file.text.slice(first.from, last.to);
  const isOnStrings = /^[+%*]$/.test(operator) && /["`']/.test(textOf(file, node));
  if (isOnStrings && !allowsStringArithmetic) return [];
  const kind = /^[<>=!]|^is|in$/.test(operator) ? "condition" : "operator";
  return replace({ from: first.from, to: last.to }, oppositeOf(file, operator), kind);
};

const changeLiteral: Mutator = (file, node) => {
  const { simple, otherStrings, characters, regularExpressions } = file.language.mutation.literals;
  const code = textOf(file, node);
  if (regularExpressions?.test(node.name)) return replace(node, `/${MUTANT_TEXT}/`, "value");
  if (characters?.test(node.name)) {
    return replace(node, code.replace(/'.*'/, code.endsWith("'x'") ? "'y'" : "'x'"), "value");
  }
  if (!simple.test(node.name) && !otherStrings?.test(node.name)) return [];
  const isResult = node.parent?.name.startsWith("Return");
  if (BOOLEANS.has(code)) return replace(node, BOOLEANS.get(code), isResult ? "result" : "value");
  const digits = /^(?:0(?!\w)|0(?=[iuLn])|[1-9][\d_]*)(?<!_)/.exec(code)?.[0];
  if (digits) {
    const next = BigInt(digits.replaceAll("_", "")) + 1n;
    return replace(node, `${next}${code.slice(digits.length)}`, "value");
  }
  const quote = /^[a-z]{0,2}#*(?:"""|'''|["'`])/i.exec(code)?.[0];
  if (!quote) return [];
  const inside = node.from + quote.length;
  // Tests often look for only a part of a message, so a plain one is replaced whole.
  const [message = ""] =
    /^\w[^%{$\\"'`]* [^%{$\\"'`]*(?=["'`]+$)/.exec(code.slice(quote.length)) ?? [];
  return replace({ from: inside, to: inside + message.length }, MUTANT_TEXT, "text");
};

/** The last resort for a function whose changed lines offer nothing else. */
export const returnEarly: Mutator = (file, node) => {
  const { syntax, mutation } = file.language;
  const isStatement =
    mutation.blocks.test(node.parent?.name ?? "") &&
    /Statement$|Declaration$|Decl$|^Assignment$/.test(node.name);
  const fn = isStatement ? closest(node, syntax.isFunction) : undefined;
  const indent = file.text.slice(file.text.lastIndexOf("\n", node.from) + 1, node.from);
  if (!fn || /\S/.test(indent) || startsWith(file, node, NO_EFFECT)) return [];
  const text = mutation.earlyReturn(mutation.resultTypes?.(file, fn) ?? [], file.path, indent);
  const [edit] = replace({ from: node.from, to: node.from }, text, "return");
  return edit ? [{ ...edit, shown: "return; " }] : [];
};

export const MUTATORS: Mutator[] = [
  changeResult,
  negateCondition,
  skipStatement,
  changeAssignedValue,
  reverseUpdate,
  dropUnaryOperator,
  swapBinaryOperator,
  changeLiteral,
];
