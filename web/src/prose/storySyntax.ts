import type { Processor } from "unified";

/** Markdown that eats prose: tags, indents, "[OOC]: …" and a rule under a line. */
const NEVER = ["htmlFlow", "htmlText", "codeIndented", "definition", "setextUnderline"];

/** Markdown whose parsing takes quadratic time: 5,000 nested bullets freeze a tab for seconds. */
const NESTING = [
  "attention",
  "blockQuote",
  "list",
  "labelStartLink",
  "labelStartImage",
  "labelEnd",
];
const MAX_MARKS = 1_000;
const DEEP_LINE = /^[ \t]*(?:>[ \t]*|(?:[-+*]|\d+[.)])[ \t]+){12}/m;

/** A remark plugin. Text that is mostly markup, as from a model stuck in a loop, is left plain. */
export function storySyntax(this: Processor, text: string): void {
  const tangled = (text.match(/[*_[\]]/g)?.length ?? 0) > MAX_MARKS || DEEP_LINE.test(text);
  const off = tangled ? [...NEVER, ...NESTING] : NEVER;
  Object.assign(this.data(), { micromarkExtensions: [{ disable: { null: off } }] });
}
