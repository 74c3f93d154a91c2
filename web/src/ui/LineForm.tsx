import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { TextField } from "./Field";
import { Form, type Read } from "./Form";
import { isComposing } from "./keys";
import { ProblemNote } from "./ProblemNote";
import { useFocusReturn } from "./useFocusReturn";
import { ChangedElsewhere, useKeptEdit } from "./useKeptEdit";
import { useMedia } from "./useMedia";

type Props = {
  /** What is typed is kept under this name until it is sent or cancelled. */
  name: string;
  label: string;
  hint?: string;
  initial?: string;
  rows?: number;
  submit: string;
  /** False where one of the other fields does. */
  takesFocus?: boolean;
  onSubmit: (text: string, read: Read) => Promise<unknown>;
  onClose: () => void;
  /** Other fields, to stand before the text. */
  children?: ReactNode;
};

/** Asks for a sentence, in place. On a keyboard, Enter sends it. */
export function LineForm(props: Props) {
  const { text, isStale, set, clear } = useKeptEdit(`line:${props.name}`, props.initial ?? "");
  const onTouch = useMedia("(pointer: coarse)");
  function close() {
    clear();
    props.onClose();
  }
  const sending = useMutation({
    mutationFn: (read: Read) => props.onSubmit(text.trim(), read),
    onSuccess: close,
  });
  const canSend = text.trim() !== "" && !sending.isPending;

  return (
    <Form
      ref={useFocusReturn()}
      className="line-form stack tight"
      onSubmit={(read) => canSend && sending.mutate(read)}
    >
      {props.children}
      <TextField
        label={props.label}
        hint={props.hint}
        rows={props.rows ?? 2}
        autoFocus={props.takesFocus ?? true}
        value={text}
        onChange={({ target }) => set(target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.shiftKey || isComposing(event.nativeEvent)) return;
          if (onTouch && props.rows !== 1) return;
          event.preventDefault();
          event.currentTarget.form?.requestSubmit();
        }}
      />
      {isStale && <ChangedElsewhere texts={[props.initial ?? ""]} />}
      <ProblemNote problem={sending.error} />
      <div className="row">
        <button type="submit" className="button primary" disabled={!canSend}>
          {isStale ? "Replace it" : props.submit}
        </button>
        <button type="button" className="button plain" onClick={close}>
          Cancel
        </button>
      </div>
    </Form>
  );
}
