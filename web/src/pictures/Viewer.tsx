import { ChevronLeft, ChevronRight } from "lucide-react";
import { useRights } from "../account/rights";
import { api, ask } from "../api/client";
import type { Picture, Story } from "../api/types";
import { undoing } from "../story/acts";
import { useIsLooking } from "../story/looking";
import { leaveDialogFor } from "../story/useJump";
import { type Done, useActs } from "../ui/acts";
import { ViewDialog } from "../ui/Dialog";
import { Loaded } from "../ui/Loaded";
import { changeView, closeView } from "../ui/useView";
import { day } from "../ui/wording";
import { imageOf, ofPicture, usePictures } from "./pictures";
import { altOf } from "./words";
import "./pictures.css";

export default function Viewer({ story, pictureId }: { story: Story; pictureId: string }) {
  return (
    <ViewDialog title="Picture" part="picture" className="picture-viewer">
      <Loaded query={usePictures(story.id)}>
        {(all) => {
          const made = all.filter(({ state }) => state === "done");
          const at = made.findIndex(({ id }) => id === pictureId);
          const picture = made[at];
          if (!picture) return <p className="quiet">This picture is not in the story.</p>;
          return (
            <Shown story={story} picture={picture} before={made[at - 1]} after={made[at + 1]} />
          );
        }}
      </Loaded>
    </ViewDialog>
  );
}

async function remove(storyId: string, pictureId: string): Promise<Done> {
  const params = ofPicture(storyId, pictureId);
  const action = await ask(
    api.DELETE("/api/v1/stories/{story_id}/pictures/{picture_id}", { params }),
  );
  return { said: "The picture is removed.", undo: undoing(storyId, action.id) };
}

type Props = { story: Story; picture: Picture; before?: Picture; after?: Picture };

function Shown({ story, picture, before, after }: Props) {
  const { act, isActing } = useActs();
  const { isAdult } = useRights();
  const canRemove = !useIsLooking() && isAdult;
  const image = imageOf(story.id, picture);
  const turnTo = (other?: Picture) => ({
    className: "button plain",
    disabled: !other,
    onClick: () => changeView({ picture: other?.id }, { replace: true }),
  });
  function goToMessage() {
    closeView("picture");
    leaveDialogFor(picture.message_id);
  }
  return (
    <>
      <img className="picture-whole" src={image} alt={altOf(picture)} />
      <div className="row">
        <button type="button" className="button" onClick={goToMessage}>
          Go to its message
        </button>
        <a className="button plain" href={image} download={`${story.title}.webp`}>
          Save
        </a>
        {canRemove && (
          <button
            type="button"
            className="button plain"
            disabled={isActing}
            onClick={() => act(() => remove(story.id, picture.id))}
          >
            Remove
          </button>
        )}
        <span className="grow" />
        <span className="row">
          <button type="button" aria-label="The picture before" {...turnTo(before)}>
            <ChevronLeft />
          </button>
          <button type="button" aria-label="The picture after" {...turnTo(after)}>
            <ChevronRight />
          </button>
        </span>
      </div>
      <p className="picture-prompt small" dir="auto">
        {picture.prompt}
      </p>
      <p className="quiet small">
        <bdi>{picture.model}</bdi> · {day(picture.at)}
        {picture.safe && " · safe mode"}
      </p>
    </>
  );
}
