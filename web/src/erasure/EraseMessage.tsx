import { useQuery } from "@tanstack/react-query";
import { cache } from "../api/cache";
import { api, ask, ofMessage } from "../api/client";
import type { Story } from "../api/types";
import { refreshLibrary } from "../library/library";
import { withoutMarkup } from "../memory/Quote";
import { useMessage } from "../story/timeline";
import { Loaded } from "../ui/Loaded";
import { closeView } from "../ui/useView";
import { count, listedBriefly } from "../ui/wording";
import { ConfirmErasure } from "./ConfirmErasure";

const MESSAGE = "/api/v1/stories/{story_id}/messages/{message_id}";

export function EraseMessage({ story, messageId }: { story: Story; messageId: string }) {
  const params = ofMessage(story.id, messageId);
  const message = useMessage(story.id, messageId).data;
  const review = useQuery({
    queryKey: ["erasure", story.id, messageId],
    queryFn: () => ask(api.GET(`${MESSAGE}/erasure`, { params })),
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  async function erase() {
    await ask(api.POST(`${MESSAGE}/erase`, { params }));
    cache.removeQueries({ type: "inactive" });
    await refreshLibrary();
  }
  return (
    <ConfirmErasure
      title="Erase this message?"
      erase={review.data && erase}
      onClose={() => closeView("erase")}
    >
      <p className="few-lines quiet" dir="auto">
        {message && withoutMarkup(message.text)}
      </p>
      <Loaded query={review}>
        {({ stories, lost, pictures }) => {
          const texts = [...new Set(lost.map(({ text }) => text).filter(Boolean))];
          return (
            <>
              <p>
                Every version of it goes, with all that was learned or retold from it
                {stories.length > 1 &&
                  `, in ${count(stories.length, "story", "stories")}: ${listedBriefly(stories)}`}
                . A later message that repeats it stays, until you erase that too. What you wrote
                with /remember or in a note goes only with the story.
              </p>
              {pictures > 0 && (
                <p>
                  {count(pictures, "picture goes", "pictures go")} too: its own, and any drawn from
                  those.
                </p>
              )}
              {texts.length > 0 && (
                <details>
                  <summary>{count(texts.length, "thing goes", "things go")} with it</summary>
                  <ul className="ruled small">
                    {texts.map((text) => (
                      <li key={text} dir="auto">
                        {text}
                      </li>
                    ))}
                  </ul>
                </details>
              )}
            </>
          );
        }}
      </Loaded>
    </ConfirmErasure>
  );
}
