import { createContext, type ReactNode, use } from "react";
import Markdown, { type Components } from "react-markdown";
import { annotate, type Span } from "./annotate";
import { storySyntax } from "./storySyntax";
import "./prose.css";

/** Something to stand in the margin, beside the line that holds this offset of the text. */
export type Note = { at: number; content: ReactNode };

type Props = { text: string; lit?: Span[]; notes?: Note[] };

const Notes = createContext<Note[]>([]);

/** Text from a player, a card or a model. It is never HTML, and it loads nothing. */
export function Prose({ text, lit = [], notes = [] }: Props) {
  const annotations = { source: text, lit, notes: notes.map((note) => note.at) };
  return (
    <div className="prose">
      <Notes value={notes}>
        <Markdown
          remarkPlugins={[[storySyntax, text]]}
          rehypePlugins={[[annotate, annotations]]}
          components={COMPONENTS}
        >
          {text}
        </Markdown>
      </Notes>
    </div>
  );
}

function OutsideLink({ href, children }: { href?: string; children?: ReactNode }) {
  if (!href || !/^https?:\/\//i.test(href)) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

function Heading({ children }: { children?: ReactNode }) {
  return (
    <p dir="auto">
      <strong>{children}</strong>
    </p>
  );
}

const COMPONENTS: Components = {
  p: ({ children }) => <p dir="auto">{children}</p>,
  a: OutsideLink,
  img: ({ src, alt }) => (
    <OutsideLink href={src}>[{alt ? `Picture: ${alt}` : "Picture"}]</OutsideLink>
  ),
  slot: function NoteSlot({ name }) {
    return use(Notes)[Number(name)]?.content;
  },
  ...Object.fromEntries(["h1", "h2", "h3", "h4", "h5", "h6"].map((tag) => [tag, Heading])),
};
