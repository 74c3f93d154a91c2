import { Pencil, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { useRights } from "../account/rights";
import type { Character, Story } from "../api/types";
import { ImportWarnings } from "../imports/ImportNotes";
import { newSession, useFoundStories } from "../library/library";
import { changesTo } from "../library/people";
import { Prose } from "../prose/Prose";
import { Page } from "../shell/Page";
import { StartStory } from "../story/StartStory";
import { useActs } from "../ui/acts";
import { Loaded } from "../ui/Loaded";
import { More } from "../ui/More";
import { day } from "../ui/wording";
import { Assets } from "./Assets";
import { Avatar } from "./Avatar";
import { CardMenu } from "./CardMenu";
import { useCharacter } from "./characters";
import { TheirBooks } from "./TheirBooks";

const STORIES_SHOWN = 5;

export function CharacterPage({ id }: { id: string }) {
  const character = useCharacter(id);
  const stories = useFoundStories({ character_id: id, limit: STORIES_SHOWN });
  return (
    <Page title={character.data?.name ?? "Character"}>
      <Loaded query={character} wayOut={{ href: "/characters", label: "Back to your characters" }}>
        {(found) => (
          <>
            <Heading character={found} />
            <Loaded query={stories}>
              {(all) => (
                <Play
                  character={found}
                  stories={all}
                  more={<More query={stories}>Older stories</More>}
                />
              )}
            </Loaded>
            <div>
              <CardText label="Description" text={found.description} name={found.name} />
              <CardText label="Creator’s notes" text={found.creator_notes} name={found.name} />
              <TheirBooks character={found} />
              <Assets character={found} />
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Heading({ character }: { character: Character }) {
  const { isAdult } = useRights();
  const { act } = useActs();
  const { remove, restore } = changesTo("characters", character);
  const { creator, character_version: version } = character;
  const byline = [creator && `by ${creator}`, version && `version\u00a0${version}`]
    .filter(Boolean)
    .join(" · ");
  return (
    <div className="stack">
      <header className="portrait-heading">
        <Avatar person={character} size="large" />
        <div className="grow stack tight">
          <h1 dir="auto" className="few-lines">
            {character.name}
          </h1>
          {byline && <p className="quiet few-lines">{byline}</p>}
          {character.tags.length > 0 && (
            <p className="quiet small few-lines">{character.tags.join(" · ")}</p>
          )}
          <div className="row person-actions">
            <Link href={`/characters/${character.id}/edit`} className="button plain">
              <Pencil /> Edit
            </Link>
            <CardMenu character={character} />
            {isAdult && (
              <button
                type="button"
                className="button plain"
                onClick={() => act(character.deleted ? restore : remove)}
              >
                <Trash2 /> {character.deleted ? "Deleted: restore" : "Delete"}
              </button>
            )}
          </div>
        </div>
      </header>
      <ImportWarnings id={character.id} />
    </div>
  );
}

function Play({
  character,
  stories,
  more,
}: {
  character: Character;
  stories: Story[];
  more: ReactNode;
}) {
  const { act } = useActs();
  if (stories.length === 0) return <StartStory character={character} />;
  const sitDown = (id: string) => newSession(id).then(() => void navigate(`/stories/${id}`));
  return (
    <>
      <section className="stack tight">
        <ul className="ruled">
          {stories.map((story, index) => (
            <li key={story.id} className="row">
              <span className="grow played-story">
                <span className="shelf-title">
                  <bdi className="one-line">{story.title}</bdi>
                </span>
                <span className="one-line quiet small">
                  Played {day(story.played_at)}, as <bdi>{story.persona.name}</bdi>
                </span>
              </span>
              <span className="row">
                <Link href={`/stories/${story.id}`} className={index ? "button" : "button primary"}>
                  Continue
                </Link>
                <button
                  type="button"
                  className="button"
                  onClick={() => act(() => sitDown(story.id))}
                >
                  New session
                </button>
              </span>
            </li>
          ))}
        </ul>
        {more}
        <p className="quiet small">A new session keeps all their memory, and opens with a recap.</p>
      </section>
      <section className="stack">
        <div>
          <h2>Or start over</h2>
          <p className="quiet">A fresh story remembers nothing of the others.</p>
        </div>
        <StartStory character={character} fresh />
      </section>
    </>
  );
}

function CardText({ label, text, name }: { label: string; text: string; name: string }) {
  if (!text.trim()) return null;
  return (
    <details className="fold card-text">
      <summary>{label}</summary>
      <Prose text={text.replace(/{{char}}/gi, () => name).replace(/{{user}}/gi, "[you]")} />
    </details>
  );
}
