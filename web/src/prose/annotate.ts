/** A rehype plugin that sets speech apart, lights spans of the source and places margin notes. */

import type { Element, ElementContent, Root, Text } from "hast";

/** Offsets in the Markdown source, which is what a memory quotes. */
export type Span = { start: number; end: number };

type Annotations = {
  source: string;
  lit: Span[];
  /** Each offset gets a `<slot>` named for its index here. */
  notes: number[];
};

const CLOSING_MARKS: Record<string, string> = {
  '"': '"”',
  "“": '”"',
  "„": '“”"',
  "«": "»",
  "「": "」",
  "『": "』",
};
const ONLY_OPENS = /^\s"\p{L}/u;
/** It ends a word, or stands for inches. */
const NEVER_OPENS = /^\S"\s|^\d"/u;
const INLINE_TAGS = new Set(["em", "strong", "a", "code", "br", "img"]);

export function annotate({ source, lit, notes }: Annotations) {
  return (tree: Root) => {
    const waiting = notes.map((at, index) => ({ at, index })).sort((a, b) => a.at - b.at);
    let closers = "";
    let previous = " ";

    /**
     * Speech runs from an opening mark to its closing one, or to the end of the paragraph.
     * A straight mark's neighbours say which it is, so that a missing one does not invert the rest.
     */
    function isSpeech(character: string, next: string): boolean {
      const wasOpen = closers !== "";
      const around = previous + character + next;
      previous = character;
      if (wasOpen && closers.includes(character) && !ONLY_OPENS.test(around)) closers = "";
      else if (!wasOpen && !NEVER_OPENS.test(around)) closers = CLOSING_MARKS[character] ?? "";
      return wasOpen || closers !== "";
    }

    function split(node: Text): ElementContent[] {
      const start = node.position?.start.offset;
      if (start === undefined) return [node];
      const written = source.slice(start, node.position?.end.offset);
      const pieces: ElementContent[] = [];
      let run: { text: Text; speech: boolean; isLit: boolean } | undefined;
      let cursor = 0;

      const characters = [...node.value];
      for (const [index, character] of characters.entries()) {
        // The source also has escapes and indents that the text lacks: step over them.
        const found = written.indexOf(character, cursor);
        const at = start + Math.max(found, cursor);
        if (found >= 0) cursor = found + character.length;

        while (waiting[0] && waiting[0].at <= at) {
          pieces.push(element("slot", { name: String(waiting.shift()?.index) }, []));
          run = undefined;
        }
        const speech = isSpeech(character, characters[index + 1] ?? "");
        const isLit = lit.some((span) => span.start <= at && at < span.end);
        if (run?.speech !== speech || run.isLit !== isLit) {
          run = { text: { type: "text", value: "" }, speech, isLit };
          const spoken = speech ? element("span", { className: ["speech"] }, [run.text]) : run.text;
          pieces.push(isLit ? element("mark", {}, [spoken]) : spoken);
        }
        run.text.value += character;
      }
      return pieces;
    }

    function visit(parent: Element): void {
      if (!INLINE_TAGS.has(parent.tagName)) [closers, previous] = ["", " "];
      parent.children = parent.children.flatMap((child) => {
        if (child.type === "element") visit(child);
        return child.type === "text" ? split(child) : child;
      });
    }

    for (const child of tree.children) if (child.type === "element") visit(child);
    for (const { index } of waiting) tree.children.push(element("slot", { name: `${index}` }, []));
  };
}

function element(
  tagName: string,
  properties: Element["properties"],
  children: ElementContent[],
): Element {
  return { type: "element", tagName, properties, children };
}
