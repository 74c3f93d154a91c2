import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useRights } from "../account/rights";
import { api, ask, inStory } from "../api/client";
import type { Picture, Story } from "../api/types";
import { useIsLooking } from "../story/looking";
import { changeSettings } from "../story/settings";
import { partKey } from "../story/stories";
import { leaveDialogFor } from "../story/useJump";
import { useActs } from "../ui/acts";
import { ViewDialog } from "../ui/Dialog";
import { Check, Field } from "../ui/Field";
import { Form, type Read } from "../ui/Form";
import { Loaded } from "../ui/Loaded";
import { ProblemNote } from "../ui/ProblemNote";
import Framed from "./Framed";
import { usePictures } from "./pictures";
import { StoryRoute } from "./RouteForm";
import { termsInWords } from "./words";

const USUAL_REPLIES = 5;

export default function PicturesDialog({ story }: { story: Story }) {
  const { isAdult, isAdmin } = useRights();
  const canChange = !useIsLooking();
  return (
    <ViewDialog title="Pictures">
      <Loaded query={usePictures(story.id)}>
        {(all) => <Gallery pictures={all.filter(({ state }) => state === "done")} />}
      </Loaded>
      {canChange && isAdult && <Options story={story} />}
      {canChange && isAdmin && <StoryRoute storyId={story.id} />}
    </ViewDialog>
  );
}

function Gallery({ pictures }: { pictures: Picture[] }) {
  if (pictures.length === 0)
    return <p className="quiet">None yet. Choose “Picture this” in any message’s menu.</p>;
  return (
    <ul className="picture-grid" aria-label="Gallery">
      {pictures.map((picture) => (
        <li key={picture.id}>
          <div className="picture-frame">
            <Framed picture={picture} />
          </div>
          <button
            type="button"
            className="button plain more"
            onClick={() => leaveDialogFor(picture.message_id)}
          >
            Go to its message
          </button>
        </li>
      ))}
    </ul>
  );
}

function Options({ story }: { story: Story }) {
  const params = inStory(story.id);
  const { picture_every: every, picture_style: style } = story.settings;
  const [isOn, setIsOn] = useState(Boolean(every));
  const { report } = useActs();
  const terms = useQuery({
    queryKey: partKey(story.id, "pictures", "terms"),
    queryFn: () => ask(api.GET("/api/v1/stories/{story_id}/picture-terms", { params })),
  });
  const save = useMutation({
    mutationFn: (read: Read) =>
      changeSettings(story.id, {
        picture_every: Number(read("every")),
        picture_style: read("style"),
      }),
    onSuccess: () => report({ said: "Saved." }),
  });
  return (
    <Form onSubmit={save.mutate}>
      <Check
        label="Make pictures as the story goes"
        hint={terms.error?.message ?? (terms.data && termsInWords(terms.data))}
        checked={isOn}
        onChange={setIsOn}
      />
      {isOn && (
        <Field
          label="Replies to a picture"
          name="every"
          type="number"
          min={1}
          max={1000}
          required
          defaultValue={every || USUAL_REPLIES}
        />
      )}
      <Field
        label="Style"
        name="style"
        hint="Every picture’s prompt in this story begins with it."
        placeholder="A painted book illustration"
        maxLength={300}
        defaultValue={style}
      />
      <ProblemNote title="Not saved." problem={save.error} />
      <div className="row">
        <button type="submit" className="button primary" disabled={save.isPending}>
          Save
        </button>
      </div>
    </Form>
  );
}
