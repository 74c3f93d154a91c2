import { ChevronDown } from "lucide-react";
import type { Story } from "../api/types";
import { setPresent } from "../cast/company";
import { useActs } from "../ui/acts";
import { Menu, MenuItem } from "../ui/Menu";
import { changeView } from "../ui/useView";
import { useWorld } from "./world";

/** Above the composer: when and where the story stands, and who could be called in. */
export function WorldLine({ story, onBoard }: { story: Story; onBoard: () => void }) {
  const world = useWorld(story).data;
  const { act } = useActs();
  const { cast } = story;
  const isSomeoneAway = cast.some(({ present }) => !present);
  const standing = world?.ending
    ? `The end: ${world.ending.item}`
    : [world?.time.text, world?.here.text].filter(Boolean).join(" · ");
  return (
    <div className="composer-tools world-line">
      {standing && (
        <button type="button" className="button plain" title="Show the board" onClick={onBoard}>
          <bdi className="one-line">{standing}</bdi>
        </button>
      )}
      <span className="grow" />
      <button type="button" className="button plain" onClick={() => changeView({ dialog: "skip" })}>
        Skip time
      </button>
      {(isSomeoneAway || cast.length > 1) && (
        <Menu
          face={
            <>
              {isSomeoneAway ? "Call in" : "Who is here"} <ChevronDown />
            </>
          }
        >
          <p>Only those who are here listen and answer.</p>
          {cast.map((member) => (
            <MenuItem
              key={member.id}
              chosen={member.present}
              onClick={() => act(() => setPresent(story, member, !member.present))}
            >
              {member.name}
            </MenuItem>
          ))}
        </Menu>
      )}
    </div>
  );
}
