import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { lazy, Suspense } from "react";
import { api, ask, inStory, ofMessage } from "../api/client";
import type { Context, Message, Story } from "../api/types";
import { useAddress } from "../cast/address";
import { lineOf, wishIn } from "../commands/commands";
import { useServedCommands } from "../commands/served";
import { NextLore } from "../lore/NextLore";
import { Reviewed } from "../review/Reviewed";
import { useReplyReview } from "../review/review";
import { partKey, personIn } from "../story/stories";
import { useMessage } from "../story/timeline";
import { draftKeyOf } from "../story/useDraft";
import { ViewDialog } from "../ui/Dialog";
import { Loaded } from "../ui/Loaded";
import { readStored } from "../ui/stored";
import { callOf, costOf, useCalls } from "../work/calls";
import { useSpoilers } from "../world/useSpoilers";
import { Budget, Size } from "./Budget";
import { Proposals } from "./Proposals";
import "./context.css";

const ToolCalls = lazy(() => import("../tools/ToolCalls"));

/** The inspector, for a message or for the draft. */
export function PromptDialog({ story, messageId }: { story: Story; messageId: string }) {
  return messageId === "draft" ? (
    <OfDraft story={story} />
  ) : (
    <OfMessage story={story} id={messageId} />
  );
}

function OfMessage({ story, id }: { story: Story; id: string }) {
  const message = useMessage(story.id, id);
  const isReply = message.data?.finish !== null;
  const title = isReply ? "What the model saw" : "What was learned";
  return (
    <ViewDialog title={title} part="prompt" className={isReply ? "prompt" : "narrow"}>
      <Loaded query={message}>
        {(found) =>
          found.finish ? (
            <OfReply story={story} reply={found} />
          ) : (
            <>
              <Proposals story={story} messageId={id} />
              <Suspense>
                <ToolCalls messageIds={[id]} />
              </Suspense>
            </>
          )
        }
      </Loaded>
    </ViewDialog>
  );
}

function OfReply({ story, reply }: { story: Story; reply: Message }) {
  const { spoilers, spoilerSwitch } = useSpoilers(story);
  const params = { ...ofMessage(story.id, reply.id), query: { spoilers } };
  const context = useQuery({
    queryKey: ["context", story.id, reply.id, reply.revision, spoilers],
    placeholderData: keepPreviousData,
    queryFn: () =>
      ask(api.GET("/api/v1/stories/{story_id}/messages/{message_id}/context", { params })),
  });
  const calls = useCalls(story.id).data ?? [];
  const check = useReplyReview(story.id, reply.id).data?.check;
  // The newest call wrote the last draft, which need not be the one that was kept.
  const call = check && check.kept < check.drafts.length - 1 ? undefined : callOf(reply, calls);
  return (
    <Loaded query={context}>
      {({ manifest, messages, model, usage }) => (
        <>
          <div>
            <Size manifest={manifest} />
            <p className="quiet small">
              <bdi>{model}</bdi> · {costOf({ ...call, ...usage }) || "its server counted no tokens"}
            </p>
          </div>
          <Budget manifest={manifest} writer={{ viewpoint: reply.speaker_id, as_of: reply.id }} />
          <Suspense>
            <ToolCalls messageIds={[reply.id]} />
          </Suspense>
          <Reviewed reply={reply} />
          <Proposals story={story} messageId={reply.id} />
          {spoilerSwitch}
          {messages ? (
            <Request messages={messages} />
          ) : (
            <p className="quiet">
              The exact request is kept only for recent replies. Under a rating cap, another front
              end’s is not shown.
            </p>
          )}
        </>
      )}
    </Loaded>
  );
}

function OfDraft({ story }: { story: Story }) {
  const [address] = useAddress(story);
  const { spoilers, spoilerSwitch } = useSpoilers(story);
  const served = useServedCommands(story.id);
  const draft = readStored(draftKeyOf(story.id)).trim();
  const context = useQuery({
    queryKey: partKey(story.id, "draft", draft, address, spoilers),
    placeholderData: keepPreviousData,
    queryFn: async () => {
      const body = lineOf(wishIn(draft, story, served), address);
      const params = { ...inStory(story.id), query: { spoilers } };
      const call = api.POST("/api/v1/stories/{story_id}/context", { params, body });
      return { ...(await ask(call)), turn: body };
    },
    retry: false,
    gcTime: 0,
  });
  return (
    <ViewDialog title="What the model will see" part="prompt" className="prompt">
      <Loaded query={context}>
        {({ manifest, messages, speaker_id, turn }) => (
          <>
            <div>
              <Size manifest={manifest} />
              <p className="quiet small">
                If <bdi>{personIn(story, speaker_id).name}</bdi>{" "}
                {draft ? "answered your draft" : "went on"} now. Nothing has been sent.
              </p>
            </div>
            <Budget manifest={manifest} writer={{ viewpoint: speaker_id }} />
            {Object.keys(manifest.lorebooks ?? {}).length > 0 && (
              <NextLore storyId={story.id} turn={{ ...turn, speaker_id }} />
            )}
            {spoilerSwitch}
            <Request messages={messages} />
          </>
        )}
      </Loaded>
    </ViewDialog>
  );
}

function Request({ messages }: Pick<Context, "messages">) {
  return (
    <ol className="ruled" aria-label="The request">
      {messages.map(({ role, content }, index) => (
        <li key={index}>
          <h3 className="caps quiet">{role}</h3>
          <pre dir="auto">{content}</pre>
        </li>
      ))}
    </ol>
  );
}
