import { useMutation } from "@tanstack/react-query";
import { ArrowUp, Square } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef } from "react";
import type { Story, Turn } from "../api/types";
import { ProblemNote } from "../ui/ProblemNote";
import { useMedia } from "../ui/useMedia";
import { stopTurn } from "./turns";
import { useDraft } from "./useDraft";
import "./composer.css";

type Props = { story: Story; outage: Error | null; onSend: () => void };

/** Safari ends a composition just before its Enter, which then has only this code to tell it by. */
const IME_KEY_CODE = 229;

function isComposing(event: globalThis.KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === IME_KEY_CODE;
}

export function Composer({ story, outage, onSend }: Props) {
  const { text, setText, sending } = useDraft(story.id);
  const running = story.last_turn?.state === "running" ? story.last_turn : undefined;
  const stop = useStop(story.id, running);
  const onTouch = useMedia("(pointer: coarse)");
  const box = useRef<HTMLTextAreaElement>(null);
  const canSend = text.trim() !== "" && !running && !sending.isPending;

  useEffect(() => {
    if (!onTouch) box.current?.focus();
  }, [onTouch]);

  function send() {
    if (!canSend) return;
    onSend();
    stop.reset();
    sending.mutate(text);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event.nativeEvent)) return;
    if (onTouch && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    send();
  }

  const label = `Write as ${story.persona.name}`;
  return (
    <div className="composer column stack tight">
      <ProblemNote title="Not sent; your text is kept." problem={sending.error} />
      <ProblemNote title="Not stopped." problem={running ? stop.error : null} />
      {outage && !sending.error && (
        <p className="quiet small" role="status">
          {outage.message} Reconnecting…
        </p>
      )}
      <div className="composer-box">
        {/* The copy in data-text is what makes the box as tall as its text. */}
        <div className="composer-text" data-text={text}>
          <textarea
            ref={box}
            dir="auto"
            rows={1}
            aria-label={label}
            placeholder={`${label}…`}
            value={text}
            onChange={({ target }) => setText(target.value)}
            onKeyDown={onKeyDown}
          />
        </div>
        {/* One button for both, so that a keyboard's focus is not lost when it changes. */}
        <button
          type="button"
          className={running ? "button" : "button primary"}
          aria-label={running ? "Stop" : "Send"}
          title={running ? "Stop (Esc)" : "Send (Enter)"}
          disabled={!running && !canSend}
          // Taking the focus would put a phone's keyboard away.
          onMouseDown={(event) => event.preventDefault()}
          onClick={running ? () => stop.mutate(running) : send}
        >
          {running ? <Square /> : <ArrowUp />}
        </button>
      </div>
    </div>
  );
}

/** Esc stops the reply, unless it is closing a dialog or cancelling a composition. */
function useStop(storyId: string, running: Turn | undefined) {
  const stop = useMutation({ mutationFn: (turn: Turn) => stopTurn(storyId, turn) });
  useEffect(() => {
    if (!running) return;
    const onKey = (event: globalThis.KeyboardEvent) => {
      const taken = event.repeat || isComposing(event) || document.querySelector("dialog[open]");
      if (event.key === "Escape" && !taken) stop.mutate(running);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [running, stop.mutate]);
  return stop;
}
