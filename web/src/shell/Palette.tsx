import {
  BookMarked,
  BookOpen,
  Compass,
  FolderInput,
  Gauge,
  House,
  Library,
  Plus,
  Search,
  Settings2,
  UserRound,
} from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { useRights } from "../account/rights";
import { useCharacters } from "../characters/characters";
import { useFoundStories } from "../library/library";
import { Dialog } from "../ui/Dialog";
import { useOptions } from "../ui/Options";
import { useSettled } from "../ui/useSettled";
import { changeView, closeView, dismissView, useView } from "../ui/useView";
import { hasWords } from "../ui/wording";

export type Action = { label: string; icon: ReactNode; disabled?: boolean; run: () => void };
/** What a page adds to the palette. */
export type Offers = { actions: Action[]; search?: (text: string) => void };

const STORIES_SHOWN = 6;
const CHARACTERS_SHOWN = 4;

const link = (label: string, icon: ReactNode, href: string): Action => ({
  label,
  icon,
  run: () => navigate(href),
});
const PLACES = [
  link("New story", <Plus />, "/characters"),
  link("Scenarios", <Compass />, "/scenarios"),
  link("All stories", <Library />, "/stories"),
  link("Personas", <UserRound />, "/personas"),
  link("Lorebooks", <BookMarked />, "/lorebooks"),
  link("Settings", <Settings2 />, "/settings"),
];

const ADULTS_PLACES = [link("Move from SillyTavern", <FolderInput />, "/move")];
const ADMINS_PLACES = [
  link("Dashboard", <Gauge />, "/dashboard"),
  link("Household", <House />, "/household"),
];

export const openPalette = () =>
  changeView({ dialog: "find", sheet: undefined, prompt: undefined });

/** Ctrl-K finds any story, character or action. */
export function Palette({ offers }: { offers?: Offers }) {
  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      const isChord = (event.ctrlKey || event.metaKey) && !event.altKey && !event.shiftKey;
      // On a keyboard with no Latin letters, only the key's place says which it is.
      const isK = /^[a-z]$/i.test(event.key)
        ? event.key.toLowerCase() === "k"
        : event.code === "KeyK";
      if (!isChord || !isK) return;
      event.preventDefault();
      openPalette();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  return useView().dialog === "find" && <Finder actions={[]} {...offers} />;
}

function Finder({ actions, search }: Offers) {
  const { isAdult, isAdmin } = useRights();
  const [text, setText] = useState("");
  const wanted = text.trim();
  const has = (words: string) => hasWords(words, wanted);
  const settled = useSettled(wanted);
  const stories = useFoundStories({ search: settled, limit: STORIES_SHOWN });
  // Until the server has answered for this text, Enter must not open a story that does not match.
  const isCurrent = settled === wanted && !stories.isPlaceholderData;
  const characters = useCharacters().data?.filter(({ name }) => wanted && has(name)) ?? [];

  const places = [...PLACES, ...(isAdult ? ADULTS_PLACES : []), ...(isAdmin ? ADMINS_PLACES : [])];
  const doable = [...actions, ...places].filter(({ label, disabled }) => !disabled && has(label));
  const readable = (stories.data ?? [])
    .filter(({ title }) => isCurrent || has(title))
    .map(({ id, title }) => link(title, <BookOpen />, `/stories/${id}`));
  const found: Action[] = [
    ...(wanted ? [...doable, ...readable] : [...readable, ...doable]),
    ...characters
      .slice(0, CHARACTERS_SHOWN)
      .map(({ id, name }) => link(name, <UserRound />, `/characters/${id}`)),
  ];
  if (search && wanted) {
    found.push({
      label: `Search this story for “${wanted}”`,
      icon: <Search />,
      run: () => search(wanted),
    });
  }
  const options = useOptions(
    found.map(({ label, icon, run }, index) => ({
      key: `${index} ${label}`,
      content: (
        <>
          {icon}
          <bdi className="one-line">{label}</bdi>
        </>
      ),
      choose() {
        closeView("dialog");
        run();
      },
    })),
    "Stories and actions",
  );

  return (
    <Dialog label="Find" className="palette" startsAt="input" onClose={() => dismissView("dialog")}>
      <input
        className="input"
        role="combobox"
        dir="auto"
        aria-label="Find a story or an action"
        aria-expanded={found.length > 0}
        placeholder="Find a story or an action"
        value={text}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={(event) => options.onKeyDown(event)}
        {...options.field}
      />
      {options.list || <p className="empty quiet">Nothing has that name.</p>}
    </Dialog>
  );
}
