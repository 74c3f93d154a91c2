import { useMutation, useQuery } from "@tanstack/react-query";
import { createPortal } from "react-dom";
import { useRights } from "../account/rights";
import { api, ask } from "../api/client";
import type { Persona, PicturePreview } from "../api/types";
import { changesTo } from "../library/people";
import { useActs } from "../ui/acts";
import { TitledDialog } from "../ui/Dialog";
import { Loaded } from "../ui/Loaded";
import { ProblemNote } from "../ui/ProblemNote";
import { useKeptEdit } from "../ui/useKeptEdit";
import { PromptField } from "./PromptField";
import { useWayToConnect } from "./useWayToConnect";
import "./pictures.css";

const ROUTE = "/api/v1/characters/{character_id}/new-portrait";

type Props = { character: Persona; onClose: () => void };

/** In a portal, since it is opened from within the character's form and is no part of it. */
export default function NewPortrait({ character, onClose }: Props) {
  const params = { path: { character_id: character.id } };
  const preview = useQuery({
    queryKey: ["portrait-prompt", character.id],
    queryFn: () => ask(api.GET(`${ROUTE}/prompt`, { params })),
    gcTime: 0,
  });
  const wayOut = useWayToConnect(preview.error);
  return createPortal(
    <TitledDialog title="Generate a portrait" onClose={onClose}>
      <Loaded query={preview} wayOut={wayOut}>
        {(found) => <Sitting character={character} onClose={onClose} preview={found} />}
      </Loaded>
    </TitledDialog>,
    document.body,
  );
}

function Sitting({ character, onClose, preview }: Props & { preview: PicturePreview }) {
  const params = { path: { character_id: character.id } };
  const { act } = useActs();
  const { isAdult } = useRights();
  const { text, set, clear } = useKeptEdit(`portrait:${character.id}`, preview.prompt);
  const draw = useMutation({
    mutationFn: () => ask(api.POST(ROUTE, { params, body: { prompt: text } })),
  });
  function accept() {
    const change = () => ask(api.POST(`${ROUTE}/accept`, { params }));
    act(async () => {
      const done = await changesTo("characters", character).redraw(change);
      // Putting the old one back is an upload, which a child may not make.
      return isAdult ? done : { said: done.said };
    });
    clear();
    onClose();
  }
  return (
    <>
      {draw.data && (
        <div className="picture-state">
          <img
            className="picture-whole picture-offer"
            src={`/api/v1/characters/${character.id}/new-portrait?id=${draw.data.id}`}
            alt={`The portrait offered for ${character.name}`}
          />
          <button type="button" className="button primary" onClick={accept}>
            Use this portrait
          </button>
        </div>
      )}
      <PromptField preview={preview} text={text} onChange={set} />
      <ProblemNote title="No portrait." problem={draw.error} />
      <div className="row">
        <button
          type="button"
          className={draw.data ? "button" : "button primary"}
          disabled={draw.isPending}
          onClick={() => draw.mutate()}
        >
          {draw.error ? "Retry" : draw.data ? "Draw another" : "Draw it"}
        </button>
        {draw.isPending && (
          <span className="quiet small" role="status">
            Drawing…
          </span>
        )}
      </div>
    </>
  );
}
