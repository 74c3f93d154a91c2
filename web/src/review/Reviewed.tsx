import { useState } from "react";
import type { BriefItem, Message, ReplyReview } from "../api/types";
import { Excerpt } from "../context/Sources";
import { PARTS } from "../context/words";
import { useOpenStory } from "../story/stories";
import { Loaded } from "../ui/Loaded";
import { count } from "../ui/wording";
import { Findings } from "./Findings";
import { useReplyReview } from "./review";
import { causeOf, POINTS } from "./words";

type Brief = NonNullable<ReplyReview["brief"]>;
type Check = NonNullable<ReplyReview["check"]>;

/** The inspector's part on a reply's plan and its check. A reply with neither has none. */
export function Reviewed({ reply }: { reply: Message }) {
  const review = useReplyReview(useOpenStory().id, reply.id);
  return (
    <Loaded query={review}>
      {({ brief, check, pending }) => (
        <>
          {brief && <Plan brief={brief} reply={reply} />}
          {(check || pending) && (
            <section className="stack tight" aria-label="The check">
              <h3 className="caps quiet">The check</h3>
              {check && <Drafts check={check} />}
              {pending && <p className="quiet small">The verifier has yet to read this reply.</p>}
            </section>
          )}
        </>
      )}
    </Loaded>
  );
}

function Plan({ brief, reply }: { brief: Brief; reply: Message }) {
  const { items, stalled, model, dropped, failure } = brief;
  const notes = [
    stalled && "The story had stalled.",
    !failure && items.length === 0 && "Nothing was planned.",
    dropped > 0 && `${count(dropped, "point")} dropped, for want of a real source or character.`,
    model && `Planned by ${model}.`,
  ];
  return (
    <section className="stack tight" aria-label="The plan">
      <h3 className="caps quiet">The plan</h3>
      {failure && (
        <p className="note problem">
          The planner failed: {causeOf(failure)}. The reply was written without it.
        </p>
      )}
      {items.length > 0 && (
        <ul className="ruled points">
          {items.map((item, index) => (
            <Point key={index} item={item} reply={reply} />
          ))}
        </ul>
      )}
      <Notes notes={notes} />
    </section>
  );
}

/** Its sources are fetched only once they are unfolded. */
function Point({ item: { kind, who, text, sources }, reply }: { item: BriefItem; reply: Message }) {
  const [isOpen, setOpen] = useState(false);
  const writer = { viewpoint: reply.speaker_id, as_of: reply.id };
  return (
    <li>
      <p className="memory-text">
        <bdi className="caps quiet">{who ? `${who} · ${POINTS[kind]}` : POINTS[kind]}</bdi>{" "}
        <bdi>{text}</bdi>
      </p>
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>Cites: {[...new Set(sources.map(({ part }) => PARTS[part]))].join(" · ")}</summary>
        <ul className="sources">
          {isOpen &&
            sources.map((source, index) => (
              <li key={index}>
                <p className="quiet small">{PARTS[source.part]}</p>
                <Excerpt item={source} writer={writer} />
              </li>
            ))}
        </ul>
      </details>
    </li>
  );
}

function Drafts({ check: { drafts, kept, model, dropped, failure } }: { check: Check }) {
  const notes = [
    drafts.flat().some(({ quote }) => !quote) &&
      "A rejected draft that let a secret slip is not quoted.",
    dropped > 0 && `${count(dropped, "finding")} dropped, for want of a real quote or a reason.`,
    model && `Checked by ${model}.`,
  ];
  return (
    <>
      {failure && (
        <p className="note problem">
          The verifier failed: {causeOf(failure)}. Only the rules that need no model were applied.
        </p>
      )}
      <ol className="ruled drafts">
        {drafts.map((findings, index) => (
          <li key={index} className="stack tight">
            {drafts.length > 1 && (
              <h4 className="caps quiet">
                Draft {index + 1} · {index === kept ? "kept" : "rejected"}
              </h4>
            )}
            {findings.length > 0 ? (
              <Findings findings={findings} saysWho />
            ) : (
              <p className="small">Nothing was found.</p>
            )}
          </li>
        ))}
      </ol>
      <Notes notes={notes} />
    </>
  );
}

function Notes({ notes }: { notes: (string | boolean)[] }) {
  const said = notes.filter(Boolean).join(" ");
  return said && <p className="quiet small">{said}</p>;
}

/** A line for a step of the turn. */
export function Gist({ of, messageId }: { of: "plan" | "check"; messageId: string }) {
  const { brief, check } = useReplyReview(useOpenStory().id, messageId).data ?? {};
  const failure = (of === "plan" ? brief : check)?.failure;
  if (failure) return `Failed: ${causeOf(failure)}`;
  if (of === "plan") return brief ? count(brief.items.length, "point") : "The plan";
  if (!check) return "The check";
  const found = check.drafts[check.kept]?.length;
  const said = found ? count(found, "finding") : "Nothing found";
  const { length } = check.drafts;
  return length > 1 ? `${said} in draft ${check.kept + 1} of ${length}` : said;
}
