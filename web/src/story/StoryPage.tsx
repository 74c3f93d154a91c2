import { ArrowDown } from "lucide-react";
import { Link } from "wouter";
import type { Story } from "../api/types";
import { PromptDialog } from "../context/PromptDialog";
import { MemoryPanel } from "../memory/MemoryPanel";
import { useMemories } from "../memory/memories";
import { Page } from "../shell/Page";
import { Shell } from "../shell/Shell";
import { SidePanel, usePanel } from "../shell/SidePanel";
import { Loaded } from "../ui/Loaded";
import { ProblemNote } from "../ui/ProblemNote";
import { useView } from "../ui/useView";
import { Composer } from "./Composer";
import { StoryBar, useNewSession } from "./StoryBar";
import { useStory } from "./stories";
import { Transcript } from "./Transcript";
import { useTimeline } from "./timeline";
import { useReadingPlace } from "./useReadingPlace";
import "./story.css";

export function StoryPage({ id }: { id: string }) {
  const story = useStory(id);
  if (story.data) return <OpenStory story={story.data} outage={story.error} />;
  return (
    <Page title="Story">
      <ProblemNote title="This story could not be opened." problem={story.error}>
        <button type="button" className="button" onClick={() => story.refetch()}>
          Try again
        </button>
        <Link href="/" className="button plain">
          Back to your stories
        </Link>
      </ProblemNote>
    </Page>
  );
}

function OpenStory({ story, outage }: { story: Story; outage: Error | null }) {
  const timeline = useTimeline(story.id);
  const memories = useMemories(story.id, timeline.data?.messages);
  const margin = usePanel("memory");
  const place = useReadingPlace(timeline.data?.messages[0]?.id, margin.isOpen && !margin.docked);
  const newSession = useNewSession(story.id, place.toEnd);
  const { prompt } = useView();

  return (
    <Shell
      title={story.title}
      bar={<StoryBar story={story} margin={margin} onNewSession={() => newSession.mutate()} />}
      margin={
        <SidePanel panel={margin} label="Memory">
          <MemoryPanel story={story} memories={memories} panel={margin} />
        </SidePanel>
      }
    >
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <section className="scroll transcript" aria-label="Story" tabIndex={0} ref={place.scroller}>
        <div className="column">
          <Loaded query={timeline}>
            {(loaded) => (
              <Transcript
                story={story}
                timeline={loaded}
                memories={memories.data}
                margin={margin}
              />
            )}
          </Loaded>
          <ProblemNote title="No new session was begun." problem={newSession.error} />
        </div>
      </section>
      {!place.atEnd && timeline.data?.messages.length !== 1 && (
        <div className="to-end">
          <button type="button" className="button plain" onClick={place.toEnd}>
            <ArrowDown /> Latest
          </button>
        </div>
      )}
      <Composer
        story={story}
        outage={outage}
        onSend={() => {
          newSession.reset();
          place.toEnd();
        }}
      />
      {prompt && <PromptDialog story={story} messageId={prompt} />}
    </Shell>
  );
}
