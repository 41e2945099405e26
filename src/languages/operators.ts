import type { SyntaxNode } from "@lezer/common";
import { childrenOf, isComment, type Parsed, textOf } from "./syntax.ts";

/** A small change to code. Kinds are listed by how likely a test that checks the code is to notice. */
export interface Edit {
  from: number;
  to: number;
  text: string;
  kind: (typeof KINDS)[number];
}
export const KINDS = ["result", "condition", "store", "operator", "value", "text"] as const;

/** Never the empty string, which as a path would stand for the folder around it. */
const WORD = "mutant";
const FUNCTION =
  /^(?:Function(?:Declaration|Expression|Definition|Decl|Literal|Item)|Method(?:Declaration|Decl)|ConstructorDeclaration|ArrowFunction|LambdaExpression|ClosureExpression)$/;
const CHOICE = /^(?:If(?:Statement|Expression)|(?:Conditional|Ternary)Expression)$/;
/** An assignment to a field, an element or through a pointer, or a call that fills a collection. */
const STORE =
  /^(?:(?:\*[\w.]+|\w+[.[][\w.[\]#"']+) *=(?!=)|[\w.#]+\.(?:push\w*|append|add|insert|put|set|extend)\()/;
const LITERAL =
  /^(?:Number|Integer|Float|Bool|Boolean|String|(?:Integer|FloatingPoint|Boolean|String)Literal)$/;
// biome-ignore format: a table
const OPPOSITES = new Map(Object.entries({
  "==": "!=", "!=": "==", "===": "!==", "!==": "===", "<": ">=", "<=": ">", ">": "<=", ">=": "<",
  "&&": "||", "||": "&&", "??": "&&", and: "or", or: "and", is: "is not", "is not": "is", "not in": "in",
  "+": "-", "-": "+", "*": "+", "/": "*", "//": "*", "%": "*", "**": "*", "<<": ">>", ">>": "<<", "&": "|", "|": "&",
  "+=": "-=", "-=": "+=", "*=": "+=", "/=": "*=", "|=": "&=", "++": "--", "--": "++",
}));

export const isFunction = ({ name }: SyntaxNode): boolean => FUNCTION.test(name);

/** The changes that can be made to one node, not counting those inside it. */
export function editsOf(parsed: Parsed, node: SyntaxNode): Edit[] {
  return [results, condition, store, operator, literal].flatMap((edits) => edits(parsed, node));
}

const replacing = ({ from, to }: SyntaxNode, text: string, kind: Edit["kind"]): Edit => ({
  from,
  to,
  text,
  kind,
});
const partsOf = (node: SyntaxNode) =>
  childrenOf(node).filter((child) => !isComment(child) && !/^[;,}]$/.test(child.name));

function negated(parsed: Parsed, node: SyntaxNode): string {
  return `${parsed.language === "python" ? "not " : "!"}(${textOf(parsed, node)})`;
}

function results(parsed: Parsed, node: SyntaxNode): Edit[] {
  let owner: SyntaxNode | null = node;
  const values = returnedBy(parsed, node);
  while (values.length > 0 && owner && !isFunction(owner)) owner = owner.parent;
  const types = values.length > 0 && owner ? resultTypes(parsed, owner) : [];
  return values.flatMap((value, index) => {
    if (LITERAL.test(value.name) || isFunction(value) || types.length > values.length) return [];
    const text = otherValue(parsed, value, types[index] ?? "");
    return text === undefined ? [] : replacing(value, text, "result");
  });
}

function returnedBy(parsed: Parsed, node: SyntaxNode): SyntaxNode[] {
  if (/^Return(?:Statement|Expression)$/.test(node.name)) return partsOf(node).slice(1);
  if (node.name === "ArrowFunction")
    return partsOf(node)
      .slice(-1)
      .filter(({ name }) => name !== "Block");
  const body = node.name === "FunctionItem" ? node.getChild("Block") : null;
  const last = body && partsOf(body).at(-1);
  if (!last || textOf(parsed, last).endsWith(";") || !node.getChild("->")) return [];
  return last.name === "{"
    ? []
    : [last.name === "ExpressionStatement" ? (last.firstChild ?? last) : last];
}

/** What a function of a typed language says that it returns. */
function resultTypes(parsed: Parsed, owner: SyntaxNode): string[] {
  if (parsed.language === "rust") return [textOf(parsed, owner.getChild("->")?.nextSibling)];
  if (parsed.language === "java")
    return [textOf(parsed, owner.getChild("Definition")?.prevSibling)];
  const declared = parsed.language === "go" ? owner.getChild("Block")?.prevSibling : null;
  if (declared?.name !== "Parameters") return declared ? [textOf(parsed, declared)] : [];
  return declared.getChildren("Parameter").flatMap((parameter) => {
    const type = textOf(parsed, parameter.lastChild);
    return Array.from({ length: Math.max(1, parameter.getChildren("DefName").length) }, () => type);
  });
}

function otherValue(parsed: Parsed, value: SyntaxNode, type: string): string | undefined {
  const { language, path } = parsed;
  const text = textOf(parsed, value);
  if (language === "python") return text === "None" ? `"${WORD}"` : "None";
  if (language === "js") return /\.[cm]?tsx?$/.test(path) ? `"${WORD}" as never` : `"${WORD}"`;
  // An error that needs no import.
  if (type === "error" && text === "nil") return "struct{ error }{}";
  if (/^(?:nil|null|None)$/.test(text)) return undefined;
  if (/^bool(?:ean)?$/i.test(type)) return negated(parsed, value);
  if (/^f(?:32|64)$/.test(type)) return `(${text}) + 1.0`;
  if (/^(?:u?int\d*|float\d*|long|double|Integer|Long|Double|[iu](?:\d+|size))$/.test(type))
    return `(${text}) + 1`;
  if (language === "rust") {
    if (/^(?:String|&(?:'\w+ )?str|PathBuf|Cow<(?:'\w+, ?)?str>)$/.test(type))
      return `"${WORD}".into()`;
    return /^(?:Vec|Option|\w*Map|\w*Set|Self$|\(.)/.test(type) ? "Default::default()" : undefined;
  }
  if (/^string$/i.test(type)) return `(${text}) + "${WORD}"`;
  if (language === "java") return /^[A-Z]|\]$/.test(type) ? "null" : undefined;
  // Go refuses a variable or an import that is not used, so the expression stays.
  return /^(?:error$|\[\]|map\[|\*)/.test(type)
    ? `func(${type}) ${type} { return nil }(${text})`
    : undefined;
}

function condition(parsed: Parsed, node: SyntaxNode): Edit[] {
  if (!CHOICE.test(node.name)) return [];
  const parts = partsOf(node);
  const isTest = ({ name }: SyntaxNode, index: number) => {
    const [before, after] = [parts[index - 1], parts[index + 1]];
    if (parsed.language === "go") return after?.name === "Block" && name !== "else";
    return /^(?:el)?if$/.test(before?.name ?? "") || (index === 0 && textOf(parsed, after) === "?");
  };
  const tests = parts.filter(isTest);
  return tests.flatMap((test) => {
    const inner =
      test.name === "ParenthesizedExpression" && parsed.language !== "python"
        ? partsOf(test)[1]
        : test;
    // A comparison has an operator of its own to turn round, and `if let` cannot be negated.
    const isCompared = inner?.getChild("CompareOp") || /^let\b/.test(textOf(parsed, inner));
    return inner && !isCompared ? replacing(inner, negated(parsed, inner), "condition") : [];
  });
}

/** A setter has no result and no operator; what it does is all that there is to break. */
function store(parsed: Parsed, node: SyntaxNode): Edit[] {
  if (!/^(?:Expr(?:ession)?Statement|AssignStatement|Assignment)$/.test(node.name)) return [];
  const text = textOf(parsed, node);
  const isInBody = /^(?:Block|Body|ConstructorBody)$/.test(node.parent?.name ?? "");
  if (!isInBody || !STORE.test(text) || (parsed.language === "rust" && !text.endsWith(";")))
    return [];
  if (parsed.language === "python") return [replacing(node, "pass", "store")];
  return [
    replacing(
      node,
      /^(?:go|rust)$/.test(parsed.language) ? `if false { ${text} }` : `if (false) ${text}`,
      "store",
    ),
  ];
}

function operator(parsed: Parsed, node: SyntaxNode): Edit[] {
  if (
    /^(?:UpdateOp|IncDecOp)$/.test(node.name) ||
    (node.name === "AssignOp" && parsed.language === "java")
  ) {
    const opposite = OPPOSITES.get(textOf(parsed, node));
    return opposite ? [replacing(node, opposite, "operator")] : [];
  }
  if (!/^(?:BinaryExp|UnaryExp)/.test(node.name)) return [];
  const parts = partsOf(node);
  const [first, last] = node.name.startsWith("Unary")
    ? [parts[0], parts[0]]
    : [parts[1], parts.at(-2)];
  if (!first || !last) return [];
  const sign = parsed.text.slice(first.from, last.to);
  const span = { from: first.from, to: last.to };
  if (node.name.startsWith("Unary")) {
    const isWholeCondition = CHOICE.test(
      (node.parent?.name === "ParenthesizedExpression" ? node.parent.parent : node.parent)?.name ??
        "",
    );
    return /^(?:!|not|-)$/.test(sign) && !isWholeCondition
      ? [{ ...span, text: "", kind: "operator" }]
      : [];
  }
  const text = sign === "in" && parsed.language === "python" ? "not in" : OPPOSITES.get(sign);
  // Only JavaScript lets one string be taken from another.
  const joinsText =
    /^[+%*]$/.test(sign) && parsed.language !== "js" && /["`']/.test(textOf(parsed, node));
  return text && !joinsText
    ? [{ ...span, text, kind: /^[<>=!]|^is|in$/.test(sign) ? "condition" : "operator" }]
    : [];
}

function literal(parsed: Parsed, node: SyntaxNode): Edit[] {
  if (
    !LITERAL.test(node.name) &&
    !/^(?:RegExp|(?:Template|Format|Raw)String|Char|Rune|CharacterLiteral)$/.test(node.name)
  )
    return [];
  const text = textOf(parsed, node);
  const flipped = { true: "false", false: "true", True: "False", False: "True" }[text];
  if (flipped) return [replacing(node, flipped, "value")];
  if (node.name === "RegExp") return [replacing(node, `/${WORD}/`, "value")];
  const digits = /^(?:0(?![\w])|0(?=[iuLn])|[1-9][\d_]*)(?<!_)/.exec(text)?.[0];
  if (digits) {
    const next = BigInt(digits.replaceAll("_", "")) + 1n;
    return [replacing(node, `${next}${text.slice(digits.length)}`, "value")];
  }
  if (/^(?:Char|Rune)/.test(node.name))
    return [replacing(node, text.replace(/'.*'/, text.endsWith("'x'") ? "'y'" : "'x'"), "value")];
  const opening = /^[a-z]{0,2}#*(?:"""|'''|["'`])/i.exec(text)?.[0];
  if (!opening) return [];
  const at = node.from + opening.length;
  return [{ from: at, to: at, text: WORD, kind: "text" }];
}
