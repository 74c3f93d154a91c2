import { useEffect, useRef } from "react";
import { Link } from "wouter";
import type { Story } from "../api/types";
import { Avatar } from "../characters/Avatar";
import { ProblemNote } from "../ui/ProblemNote";
import { changeView, useView } from "../ui/useView";
import { listedBriefly } from "../ui/wording";
import { useWorld } from "../world/world";
import { pageAfter, type Timeline, useEarlier } from "./timeline";

const LOOK_AHEAD = "600px 0px 0px";
const LARGE_PORTRAITS = 6;

/** What stands above the oldest message shown: the way to earlier ones, or the title page. */
export function Earlier({ story, timeline }: { story: Story; timeline: Timeline }) {
  const { mutate, mutateAsync, error, isPending } = useEarlier(story.id);
  const button = useRef<HTMLButtonElement>(null);
  const { message: wanted, through, until } = useView();
  const { earlier } = timeline;

  useEffect(() => {
    if (!wanted) return;
    let isCurrent = true;
    // Paging all the way to an old message could draw a hundred thousand, so it opens at that page.
    const turnBack = async (isFar: boolean) => {
      if (!isFar) return;
      const endsStretch = through && through !== until;
      const end = endsStretch
        ? through
        : ((await pageAfter(story.id, wanted)).at(-1)?.id ?? wanted);
      if (isCurrent) changeView({ until: end }, { replace: true });
    };
    // A failure is shown from `error`.
    mutateAsync(wanted)
      .then(turnBack)
      .catch(() => {});
    return () => {
      isCurrent = false;
    };
  }, [story.id, wanted, through, until, mutateAsync]);

  useEffect(() => {
    if (!earlier || !button.current) return;
    const watcher = new IntersectionObserver(
      (entries) => entries.at(-1)?.isIntersecting && mutate(undefined),
      { root: button.current.closest(".scroll"), rootMargin: LOOK_AHEAD },
    );
    watcher.observe(button.current);
    return () => watcher.disconnect();
  }, [earlier, mutate]);

  if (!earlier) return <TitlePage story={story} isBlank={timeline.messages.length === 0} />;
  return (
    <div className="earlier">
      <button ref={button} type="button" className="button plain" onClick={() => mutate(undefined)}>
        {isPending ? "Turning back…" : "Earlier messages"}
      </button>
      <ProblemNote problem={error} />
    </div>
  );
}

function TitlePage({ story, isBlank }: { story: Story; isBlank: boolean }) {
  const world = useWorld(story).data;
  const voices = listedBriefly(story.cast.map(({ name }) => name)) || "the narrator";
  return (
    <header className="title-page">
      <div className="row">
        {story.cast.map((person) => (
          <Link key={person.id} href={`/characters/${person.id}`} aria-label={person.name}>
            <Avatar
              person={person}
              size={story.scenario || story.cast.length > LARGE_PORTRAITS ? "small" : "large"}
            />
          </Link>
        ))}
      </div>
      <p className="story-title few-lines" dir="auto">
        {story.title}
      </p>
      {[world?.premise, world?.role].filter(Boolean).map((text) => (
        <p key={text} className="premise" dir="auto">
          {text}
        </p>
      ))}
      {isBlank && (
        <p className="quiet">The page is blank. Write the first line, and {voices} will answer.</p>
      )}
    </header>
  );
}
