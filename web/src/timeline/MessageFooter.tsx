import {
  Eraser,
  GitBranch,
  History,
  ImagePlus,
  ListTree,
  MessageSquareText,
  Pencil,
  RefreshCw,
  ScanText,
  StepForward,
  Trash2,
} from "lucide-react";
import { useState } from "react";
import { useRights } from "../account/rights";
import type { Message } from "../api/types";
import { useReview } from "../impact/Reviewing";
import { fork } from "../library/library";
import { look, useIsLooking } from "../story/looking";
import { isWriting, useOpenStory } from "../story/stories";
import { continueReply, regenerate } from "../story/turns";
import { useActs } from "../ui/acts";
import { LineForm } from "../ui/LineForm";
import { Menu, MenuItem } from "../ui/Menu";
import { changeView } from "../ui/useView";
import { listedBriefly } from "../ui/wording";
import { Alternatives } from "./Alternatives";
import { remove, restore } from "./changes";
import { keepEdit } from "./useEdits";
import "./timeline.css";

/** All that can be done to a message. */
export function MessageFooter({ message, ending }: { message: Message; ending?: string }) {
  const story = useOpenStory();
  const { act, isActing } = useActs();
  const review = useReview();
  const canChange = !useIsLooking();
  const { isAdult, owns } = useRights();
  const [asksForNote, setAsksForNote] = useState(false);
  const isReply = message.speaker_id !== story.persona.id;
  const busy = isWriting(story);
  const { id, text, revision } = message;
  const isGroup = story.cast.length + story.former_cast.length > 1;
  const hearers = listedBriefly(
    [...story.cast, ...story.former_cast]
      .filter((each) => each.id !== message.speaker_id && message.witnesses.includes(each.id))
      .map(({ name }) => name),
  );
  const startEdit = () => keepEdit(story.id, id, { text, revision });

  return (
    <>
      <footer className="quiet small">
        <span className={ending ? "grow one-line" : "grow one-line hearers"}>
          {ending ??
            (isGroup &&
              !message.whisper &&
              (hearers ? `Heard by ${hearers}` : "Heard only by you"))}
        </span>
        <span className="actions">
          {canChange && !message.roll && (
            <button
              type="button"
              className="button plain"
              disabled={busy}
              onClick={isReply ? () => isActing || act(() => regenerate(story.id, id)) : startEdit}
            >
              {isReply ? <RefreshCw /> : <Pencil />} {isReply ? "Regenerate" : "Edit"}
            </button>
          )}
          <Menu label="More for this message">
            {canChange && isReply && (
              <>
                <MenuItem
                  icon={<MessageSquareText />}
                  disabled={busy}
                  onClick={() => setAsksForNote(true)}
                >
                  Regenerate with a note
                </MenuItem>
                <MenuItem
                  icon={<StepForward />}
                  disabled={busy}
                  onClick={() => act(() => continueReply(story.id, id))}
                >
                  Continue
                </MenuItem>
                <MenuItem icon={<Pencil />} disabled={busy} onClick={startEdit}>
                  Edit
                </MenuItem>
              </>
            )}
            {canChange && isAdult && (
              <>
                <MenuItem
                  icon={<Trash2 />}
                  disabled={busy}
                  onClick={() => review({ message_id: id }, (where) => remove(where, message), act)}
                >
                  Delete
                </MenuItem>
                {owns(story) && (
                  <MenuItem
                    icon={<Eraser />}
                    disabled={busy}
                    onClick={() => changeView({ erase: id })}
                  >
                    Erase for good…
                  </MenuItem>
                )}
                <hr />
              </>
            )}
            {canChange && !message.roll && (
              <MenuItem
                icon={<ImagePlus />}
                onClick={() => changeView({ draw: id, redraw: undefined })}
              >
                Picture this
              </MenuItem>
            )}
            <MenuItem
              icon={<GitBranch />}
              disabled={isActing}
              onClick={() => act(() => fork(story.id, id))}
            >
              Fork from here
            </MenuItem>
            <MenuItem icon={<History />} onClick={() => look({ until: id })}>
              See as of here
            </MenuItem>
            {!message.aside && (
              <MenuItem icon={<ScanText />} onClick={() => changeView({ prompt: id })}>
                {message.finish ? "What the model saw" : "What was learned"}
              </MenuItem>
            )}
            {canChange && (
              <MenuItem icon={<ListTree />} onClick={() => changeView({ turn: id })}>
                This turn, step by step
              </MenuItem>
            )}
          </Menu>
        </span>
        {canChange && <Alternatives message={message} />}
      </footer>
      {asksForNote && (
        <LineForm
          name={`feedback:${story.id}:${id}`}
          label="What should be different?"
          hint="For this reply only. It is not remembered."
          submit="Regenerate"
          onSubmit={(feedback) => regenerate(story.id, id, feedback)}
          onClose={() => setAsksForNote(false)}
        />
      )}
    </>
  );
}

/** A deleted message keeps its place, since it and its alternatives can be had back. */
export function Deleted({ message }: { message: Message }) {
  const story = useOpenStory();
  const { act } = useActs();
  const { isAdult, owns } = useRights();
  const offer = (label: string, chosen: () => void) => (
    <button type="button" className="button plain" disabled={isWriting(story)} onClick={chosen}>
      {label}
    </button>
  );
  return (
    <div className="deleted offer">
      <p>{message.erased ? "Message erased." : "Message deleted."}</p>
      {!message.erased && isAdult && offer("Undo", () => act(() => restore(story.id, message)))}
      {!message.erased && owns(story) && offer("Erase…", () => changeView({ erase: message.id }))}
      <span className="grow" />
      <Alternatives message={message} />
    </div>
  );
}
