import MarkdownIt, { type StateBlock } from "markdown-it";

/** CommonMark reads a line that is indented by this many columns as code. */
const CODE_INDENT = 4;
/** The parser would drop deeper text. No block within the limits is nested this deeply. */
const MAX_NESTING = 1000;

/**
 * A CommonMark parser without indented code and link definitions, which would hide an indented
 * field, or a line such as `[R1]: text`. Links are only read, so they stay as they were typed.
 */
export const parser = new MarkdownIt("commonmark", { maxNesting: MAX_NESTING });
parser.disable("reference");
parser.normalizeLink = parser.normalizeLinkText = (url) => url;
parser.validateLink = () => true;

parser.block.ruler.at("code", (state, start, end) => {
  if (!isIndented(state, start)) return false;
  ignoringIndent(state, start, () => parser.block.tokenize(state, start, end));
  return true;
});

// An indented list, quote, heading or code fence ends a paragraph, as any other does.
parser.block.ruler.before("lheading", "paragraph_before_indent", (state, start, end) => {
  const rules = parser.block.ruler.getRules("paragraph");
  const startsBlock = (line: number) =>
    ignoringIndent(state, line, () => rules.some((rule) => rule(state, line, end, true)));
  let line = start + 1;
  while (line < end && !state.isEmpty(line) && !startsBlock(line)) line++;
  if (line >= end || !isIndented(state, line)) return false;
  parser.block.tokenize(state, start, line);
  return true;
});

function isIndented({ sCount, blkIndent }: StateBlock, line: number): boolean {
  return (sCount[line] ?? 0) - blkIndent >= CODE_INDENT;
}

/** If the line is indented, `parse` runs as though the margin were where the line starts. */
function ignoringIndent<Result>(state: StateBlock, line: number, parse: () => Result): Result {
  const { blkIndent, parentType } = state;
  if (isIndented(state, line)) state.blkIndent = state.sCount[line] ?? 0;
  // Some blocks, such as a list that starts at 2, cannot interrupt a paragraph.
  state.parentType = "paragraph";
  const result = parse();
  Object.assign(state, { blkIndent, parentType });
  return result;
}
