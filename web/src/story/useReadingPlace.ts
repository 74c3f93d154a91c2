import { useLayoutEffect, useRef, useState } from "react";

const AT_END_PX = 8;
const FAR_FROM_END_PX = 160;

/**
 * Keeps the reader's place: at the end while they are at it, and otherwise on the same line, even
 * when earlier messages are put in above. Safari has no scroll anchoring to rely on.
 */
export function useReadingPlace(oldestId: string | undefined) {
  const scroller = useRef<HTMLElement>(null);
  const following = useRef(true);
  const anchor = useRef<{ element: Element; bottom: number }>(undefined);
  const [atEnd, setAtEnd] = useState(true);

  useLayoutEffect(() => {
    const view = scroller.current;
    if (!view?.firstElementChild) return;
    let lastTop = view.scrollTop;

    const noteScroll = () => {
      const left = view.scrollHeight - view.clientHeight - view.scrollTop;
      // Text that arrives also leaves the end behind; only moving up means that the reader has.
      if (left <= AT_END_PX) following.current = true;
      else if (view.scrollTop < lastTop) following.current = false;
      lastTop = view.scrollTop;
      setAtEnd(following.current || left < FAR_FROM_END_PX);
      anchor.current = anchorIn(view);
    };
    const sizes = new ResizeObserver(() => {
      noteScroll();
      if (following.current) view.scrollTop = view.scrollHeight;
      lastTop = view.scrollTop;
    });

    view.addEventListener("scroll", noteScroll, { passive: true });
    sizes.observe(view);
    sizes.observe(view.firstElementChild);
    return () => {
      view.removeEventListener("scroll", noteScroll);
      sizes.disconnect();
    };
  }, []);

  useLayoutEffect(() => {
    const view = scroller.current;
    if (!view || !oldestId) return;
    const { element, bottom = 0 } = anchor.current ?? {};
    if (element?.isConnected) view.scrollTop += element.getBoundingClientRect().bottom - bottom;
    else view.scrollTop = view.scrollHeight;
    anchor.current = anchorIn(view);
  }, [oldestId]);

  function toEnd() {
    following.current = true;
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }

  return { scroller, atEnd, toEnd };
}

/** The first message's lower edge: its upper one moves when it stops needing its speaker's name. */
function anchorIn(view: HTMLElement) {
  const element = view.querySelector("article");
  return element ? { element, bottom: element.getBoundingClientRect().bottom } : undefined;
}
