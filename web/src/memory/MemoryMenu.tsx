import { ArrowDown, Eraser, History, Pencil, Pin, Undo2, Users, WandSparkles } from "lucide-react";
import type { Memory, Story } from "../api/types";
import { undoing, useActs } from "../story/acts";
import { NARRATOR } from "../story/stories";
import { Choices } from "../ui/Choices";
import { Menu, MenuItem } from "../ui/Menu";
import { verdictsOn } from "./verdicts";
import { STATUSES } from "./words";

/** What can be opened under a memory. */
export type Detail = "reword" | "share" | "retcon" | "history";

type Props = { story: Story; memory: Memory };

export function MemoryMenu({
  story,
  memory,
  onDetail,
}: Props & { onDetail: (detail: Detail) => void }) {
  const { act } = useActs();
  const { rule } = verdictsOn(story.id, memory);
  const isForgotten = memory.standing === "forgotten";

  /** The way back from a verdict that stands. */
  function lift(stands: boolean, type: string, label: string) {
    const undo = undoing(story.id, memory.actions.findLast((each) => each.type === type)?.id);
    return (
      stands &&
      undo && (
        <MenuItem icon={<Undo2 />} onClick={() => act(undo)}>
          {label}
        </MenuItem>
      )
    );
  }

  return (
    <Menu label="Change this memory">
      {lift(memory.pinned, "memory.pinned", "Unpin")}
      {lift(memory.demoted, "memory.demoted", "Let it earn canon again")}
      {lift(isForgotten, "memory.forgotten", "Remember it again")}
      {!isForgotten && (
        <>
          {!memory.pinned && (
            <MenuItem icon={<Pin />} onClick={() => act(() => rule("pin"))}>
              Pin as canon
            </MenuItem>
          )}
          {!memory.demoted && (
            <MenuItem icon={<ArrowDown />} onClick={() => act(() => rule("demote"))}>
              {memory.tier === "canon" ? "Demote" : "Keep it from canon"}
            </MenuItem>
          )}
          <MenuItem icon={<Pencil />} onClick={() => onDetail("reword")}>
            Reword
          </MenuItem>
          <MenuItem icon={<Users />} onClick={() => onDetail("share")}>
            Change who knows
          </MenuItem>
          <MenuItem icon={<WandSparkles />} onClick={() => onDetail("retcon")}>
            Retcon
          </MenuItem>
          <MenuItem icon={<Eraser />} onClick={() => act(() => rule("forget"))}>
            Forget
          </MenuItem>
        </>
      )}
      <hr />
      <MenuItem icon={<History />} onClick={() => onDetail("history")}>
        History
      </MenuItem>
    </Menu>
  );
}

type DetailProps = Props & { onClose: () => void };

export function Retcon({ story, memory, onClose }: DetailProps) {
  const { act } = useActs();
  const statuses = Object.keys(STATUSES) as Memory["status"][];
  return (
    <div className="memory-detail">
      <Choices
        label="It was"
        options={statuses.map((value) => ({ value, label: STATUSES[value] }))}
        value={memory.status}
        onChange={(status) => act(() => verdictsOn(story.id, memory).retcon(status))}
      />
      <p className="quiet">
        A dream or another timeline reaches the model marked as one. The last two do not reach it.
      </p>
      <button type="button" className="button plain" onClick={onClose}>
        Done
      </button>
    </div>
  );
}

export function Sharing({ story, memory, onClose }: DetailProps) {
  const { act, isActing } = useActs();
  const everyone = [story.persona, ...story.cast, ...story.former_cast, NARRATOR].map(
    ({ id }) => id,
  );
  const knowers = memory.visible_to === "everyone" ? everyone : memory.visible_to;
  const share = (ids: Memory["visible_to"]) =>
    isActing || act(() => verdictsOn(story.id, memory).share(ids));
  return (
    <div className="memory-detail">
      <fieldset className="choices">
        <legend>Who knows</legend>
        <div className="row">
          {[...story.cast, ...(story.settings.narrator ? [NARRATOR] : [])].map(({ id, name }) => (
            <label key={id} className="button">
              <input
                type="checkbox"
                checked={knowers.includes(id)}
                onChange={({ target }) =>
                  share(target.checked ? [...knowers, id] : knowers.filter((each) => each !== id))
                }
              />
              <bdi className="one-line">{name}</bdi>
            </label>
          ))}
          <label className="button">
            <input
              type="checkbox"
              checked={memory.visible_to === "everyone"}
              onChange={({ target }) => share(target.checked ? "everyone" : everyone)}
            />
            Everyone, newcomers too
          </label>
        </div>
      </fieldset>
      <button type="button" className="button plain" onClick={onClose}>
        Done
      </button>
    </div>
  );
}
