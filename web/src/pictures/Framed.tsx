import { useMutation } from "@tanstack/react-query";
import { api, ask } from "../api/client";
import type { Picture } from "../api/types";
import { useIsLooking } from "../story/looking";
import { useOpenStory } from "../story/stories";
import { ProblemNote } from "../ui/ProblemNote";
import { changeView } from "../ui/useView";
import { imageOf, ofPicture, refreshPictures } from "./pictures";
import { altOf } from "./words";
import "./pictures.css";

const ONE = "/api/v1/stories/{story_id}/pictures/{picture_id}";

export default function Framed({ picture }: { picture: Picture }) {
  const story = useOpenStory();
  if (picture.state !== "done") return <Unmade storyId={story.id} picture={picture} />;
  return (
    <button
      type="button"
      className="picture-opener"
      onClick={() => changeView({ picture: picture.id })}
    >
      <img src={imageOf(story.id, picture)} alt={altOf(picture)} loading="lazy" />
    </button>
  );
}

function Unmade({ storyId, picture }: { storyId: string; picture: Picture }) {
  const params = ofPicture(storyId, picture.id);
  const isLooking = useIsLooking();
  const { mutate, isPending, error } = useMutation({
    mutationFn: async (act: () => Promise<unknown>) => void (await act()),
    onSettled: () => refreshPictures(storyId),
  });
  const offer = (label: string, chosen: () => void, look = "plain") =>
    !isLooking && (
      <button type="button" className={`button ${look}`} disabled={isPending} onClick={chosen}>
        {label}
      </button>
    );
  const retry = () => mutate(() => ask(api.POST(`${ONE}/retry`, { params, body: {} })));
  const dismiss = () => mutate(() => ask(api.POST(`${ONE}/dismiss`, { params })));
  const reword = () => changeView({ draw: picture.message_id, redraw: picture.id });

  if (picture.failure) {
    return (
      <div className="picture-state">
        <ProblemNote title="No picture." problem={error ?? { message: picture.failure.detail }}>
          {offer("Retry", retry, "")}
          {offer("Reword", reword)}
          {offer("Dismiss", dismiss)}
        </ProblemNote>
      </div>
    );
  }
  const { state, progress } = picture;
  return (
    <div className="picture-state quiet">
      <p role="status">{state === "waiting" ? "Waiting to be drawn…" : "Drawing…"}</p>
      <progress aria-label="The picture’s progress" value={progress || undefined} />
      {state === "waiting" && offer("Cancel", dismiss)}
      <ProblemNote problem={error} />
    </div>
  );
}
