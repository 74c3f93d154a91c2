import { useMutation, useQuery } from "@tanstack/react-query";
import { api, ask, ofMessage } from "../api/client";
import type { Picture, PicturePreview, Story } from "../api/types";
import { partKey } from "../story/stories";
import { ViewDialog } from "../ui/Dialog";
import { Form } from "../ui/Form";
import { Loaded } from "../ui/Loaded";
import { ProblemNote } from "../ui/ProblemNote";
import { useKeptEdit } from "../ui/useKeptEdit";
import { changeView, useView } from "../ui/useView";
import { PromptField } from "./PromptField";
import { ofPicture, refreshPictures, usePictures } from "./pictures";
import { useWayToConnect } from "./useWayToConnect";

const MESSAGE = "/api/v1/stories/{story_id}/messages/{message_id}";

export default function DrawDialog({ story, messageId }: { story: Story; messageId: string }) {
  const { redraw } = useView();
  const failed = usePictures(story.id).data?.find((each) => each.id === redraw && each.failure);
  const preview = useQuery({
    queryKey: partKey(story.id, "picture-prompt", messageId),
    queryFn: () =>
      ask(api.GET(`${MESSAGE}/picture-prompt`, { params: ofMessage(story.id, messageId) })),
    gcTime: 0,
  });
  const wayOut = useWayToConnect(preview.error);
  return (
    <ViewDialog title="A picture of this moment" part="draw">
      <Loaded query={preview} wayOut={wayOut}>
        {(found) => (
          <Order storyId={story.id} messageId={messageId} preview={found} failed={failed} />
        )}
      </Loaded>
    </ViewDialog>
  );
}

type Props = { storyId: string; messageId: string; preview: PicturePreview; failed?: Picture };

function Order({ storyId, messageId, preview, failed }: Props) {
  const start = failed?.prompt ?? preview.prompt;
  const { text, set, clear } = useKeptEdit(`picture:${storyId}:${messageId}`, start);
  const order = useMutation({
    mutationFn: () => {
      const body = { prompt: text };
      if (!failed)
        return ask(
          api.POST(`${MESSAGE}/pictures`, { params: ofMessage(storyId, messageId), body }),
        );
      const params = ofPicture(storyId, failed.id);
      return ask(
        api.POST("/api/v1/stories/{story_id}/pictures/{picture_id}/retry", { params, body }),
      );
    },
    async onSuccess() {
      await refreshPictures(storyId);
      clear();
      changeView({ draw: undefined, redraw: undefined }, { replace: true });
    },
  });
  return (
    <Form onSubmit={() => order.mutate()}>
      <PromptField preview={preview} text={text} onChange={set} />
      <ProblemNote title="Not sent." problem={order.error} />
      <div className="row">
        <button type="submit" className="button primary" disabled={order.isPending}>
          Draw it
        </button>
        {text !== preview.prompt && (
          <button type="button" className="button plain" onClick={() => set(preview.prompt)}>
            Start over
          </button>
        )}
      </div>
    </Form>
  );
}
