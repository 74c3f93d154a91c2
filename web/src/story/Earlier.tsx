import { useEffect, useRef } from "react";
import { Link } from "wouter";
import type { Story } from "../api/types";
import { Avatar } from "../characters/Avatar";
import { ProblemNote } from "../ui/ProblemNote";
import { useView } from "../ui/useView";
import { listed } from "../ui/wording";
import { type Timeline, useEarlier } from "./timeline";

const LOOK_AHEAD = "600px 0px 0px";

/** What stands above the oldest message shown: the way to earlier ones, or the title page. */
export function Earlier({ story, timeline }: { story: Story; timeline: Timeline }) {
  const { mutate, error, isPending } = useEarlier(story.id);
  const button = useRef<HTMLButtonElement>(null);
  const { message: wanted } = useView();
  const { earlier } = timeline;

  useEffect(() => {
    if (wanted) mutate(wanted);
  }, [wanted, mutate]);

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
  return (
    <header className="title-page">
      <div className="row">
        {story.cast.map((person) => (
          <Link key={person.id} href={`/characters/${person.id}`} aria-label={person.name}>
            <Avatar person={person} size="large" />
          </Link>
        ))}
      </div>
      <p className="story-title few-lines" dir="auto">
        {story.title}
      </p>
      {isBlank && (
        <p className="quiet">
          The page is blank. Write the first line, and {listed(story.cast.map(({ name }) => name))}{" "}
          will answer.
        </p>
      )}
    </header>
  );
}
