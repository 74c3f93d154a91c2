import { useInfiniteQuery } from "@tanstack/react-query";
import { api, ask, inStory, itemsOf, PAGED } from "../api/client";
import type { WorldChange, WorldPart } from "../api/types";
import { Quote } from "../memory/Quote";
import { useLooking } from "../story/looking";
import { partKey, useOpenStory } from "../story/stories";
import { Loaded } from "../ui/Loaded";
import { More } from "../ui/More";
import { CloseButton } from "../ui/PanelBar";

const PAGE_CHANGES = 10;

const EDITS: Record<NonNullable<WorldChange["edit"]>, string> = {
  set: "Set by you",
  remove: "Removed by you",
  lock: "Locked by you",
  unlock: "Unlocked by you",
};

/** Each change to a part, newest first, with what the rules made of it. */
export function History({ part, onClose }: { part: WorldPart; onClose: () => void }) {
  const { id } = useOpenStory();
  const wanted = { ...useLooking(), part: part.id };
  const changes = useInfiniteQuery({
    ...PAGED,
    queryKey: partKey(id, "world changes", wanted),
    queryFn: ({ pageParam: cursor }) => {
      const query = { ...wanted, order: "desc" as const, limit: PAGE_CHANGES, cursor };
      const params = { ...inStory(id), query };
      return ask(api.GET("/api/v1/stories/{story_id}/world/changes", { params }));
    },
    select: itemsOf,
  });
  return (
    <section className="board-history stack tight" aria-label={`History of ${part.name}`}>
      <header className="row">
        <p className="grow quiet">History, newest first</p>
        <CloseButton onClose={onClose} />
      </header>
      {changes.data?.length === 0 && <p className="quiet">Nothing has been done to it yet.</p>}
      <Loaded query={changes}>
        {(all) => (
          <ol className="stack tight">
            {all.map(({ id, text, edit, message_id, quote, refusal, why }) => (
              <li key={id}>
                <p dir="auto">{refusal ? <s>{text}</s> : text}</p>
                {refusal && <p className="remark">Refused: {why}</p>}
                {edit && <p className="quiet">{EDITS[edit]}</p>}
                {message_id && quote && <Quote text={quote} messageId={message_id} />}
              </li>
            ))}
          </ol>
        )}
      </Loaded>
      <More query={changes}>Older changes</More>
    </section>
  );
}
