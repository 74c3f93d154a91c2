import { useInfiniteQuery } from "@tanstack/react-query";
import { type CSSProperties, type ReactNode, useState } from "react";
import { Link } from "wouter";
import { api, ask, inStory, itemsOf, PAGED } from "../api/client";
import type { Branch, Story } from "../api/types";
import { hueOf } from "../characters/Avatar";
import { useFoundStories } from "../library/library";
import { withoutMarkup } from "../memory/Quote";
import { look } from "../story/looking";
import { bylineIn, isWriting, partKey } from "../story/stories";
import { leaveDialogFor } from "../story/useJump";
import { useActs } from "../ui/acts";
import { ViewDialog } from "../ui/Dialog";
import { Loaded } from "../ui/Loaded";
import { More } from "../ui/More";
import { count, figure } from "../ui/wording";
import { switchTo } from "./changes";
import "./branches.css";

const PAGE_BRANCHES = 40;
const BEADS_SHOWN = 12;

type Excerpt = Branch["first"];

/** The timeline is a line, newest at the top, and each road not taken leaves it. */
export function BranchesDialog({ story }: { story: Story }) {
  const [onlyPlayed, setOnlyPlayed] = useState(false);
  const min_length = onlyPlayed ? 2 : 1;
  const branches = useInfiniteQuery({
    ...PAGED,
    queryKey: partKey(story.id, "branches", min_length),
    queryFn: ({ pageParam: cursor }) => {
      const params = { ...inStory(story.id), query: { limit: PAGE_BRANCHES, cursor, min_length } };
      return ask(api.GET("/api/v1/stories/{story_id}/branches", { params }));
    },
    select: itemsOf,
  });

  return (
    <ViewDialog title="Branches">
      <Forks story={story} />
      <label className="check quiet">
        <input type="checkbox" checked={onlyPlayed} onChange={() => setOnlyPlayed(!onlyPlayed)} />
        Only those that were played on
      </label>
      <Loaded query={branches}>
        {(all) => (
          <ol className="branch-map">
            <li className="end caps quiet">Now · {count(story.length, "message")}</li>
            {all.length === 0 && (
              <li className="straight quiet">
                One straight road so far. Regenerate a reply, and the one that you leave is kept
                here with all that followed it.
              </li>
            )}
            {partings(all).map((parting) => (
              <Parting key={parting[0]?.first.id} story={story} branches={parting} />
            ))}
            <li className="end caps quiet">
              {branches.hasNextPage ? (
                <More query={branches}>Earlier branches</More>
              ) : (
                "The opening"
              )}
            </li>
          </ol>
        )}
      </Loaded>
    </ViewDialog>
  );
}

function partings(branches: Branch[]): Branch[][] {
  const places = new Set(branches.map(({ instead }) => instead?.id));
  return [...places].map((id) => branches.filter(({ instead }) => instead?.id === id));
}

function Parting({ story, branches }: { story: Story; branches: Branch[] }) {
  const { instead, position = 0 } = branches[0] ?? {};
  const level = (branch?: Branch): number =>
    branch?.leaves ? 1 + level(branches.find(({ first }) => first.id === branch.leaves)) : 0;

  return (
    <li className="parting">
      {instead && (
        <button type="button" title="Show in the story" onClick={() => leaveDialogFor(instead.id)}>
          <Line story={story} excerpt={instead}>
            · Session {instead.session} · message {figure(position)}
          </Line>
        </button>
      )}
      <ul aria-label="Other ways that it went">
        {branches.map((branch) => (
          <Road key={branch.first.id} story={story} branch={branch} level={level(branch)} />
        ))}
      </ul>
    </li>
  );
}

function Road({ story, branch, level }: { story: Story; branch: Branch; level: number }) {
  const { act, isActing } = useActs();
  const { first, last, length } = branch;
  return (
    <li className="road" style={{ "--level": Math.min(level, 3) } as CSSProperties}>
      <Line story={story} excerpt={first}>
        <span className="beads" aria-hidden>
          {"•".repeat(Math.min(length, BEADS_SHOWN))}
        </span>{" "}
        {count(length, "message")}
      </Line>
      <div className="offer">
        <button type="button" className="button plain" onClick={() => look({ until: last.id })}>
          Read
        </button>
        <button
          type="button"
          className="button plain"
          disabled={isWriting(story)}
          onClick={() => isActing || act(() => switchTo(story, first.id))}
        >
          Take this branch
        </button>
      </div>
    </li>
  );
}

type LineProps = { story: Story; excerpt: Excerpt; children: ReactNode };

function Line({ story, excerpt, children }: LineProps) {
  const person = bylineIn(story, excerpt.speaker_id, excerpt.via);
  return (
    <>
      <span className="one-line quiet small">
        <bdi className="caps who" style={hueOf(person)}>
          {person.name}
        </bdi>{" "}
        {children}
      </span>
      <span className="few-lines branch-text" dir="auto">
        {withoutMarkup(excerpt.text)}
      </span>
    </>
  );
}

function Forks({ story }: { story: Story }) {
  const forks = useFoundStories({ forked_from: story.id }).data ?? [];
  const source = story.forked_from;
  if (!source && forks.length === 0) return null;
  return (
    <ul className="stack tight small" aria-label="Forks">
      {source && (
        <li>
          Forked from{" "}
          <Link href={`/stories/${source.story_id}?message=${source.message_id}`}>
            another story
          </Link>
        </li>
      )}
      {forks.map(({ id, title }) => (
        <li key={id} className="one-line">
          Forked into{" "}
          <Link href={`/stories/${id}`}>
            <bdi>{title}</bdi>
          </Link>
        </li>
      ))}
    </ul>
  );
}
