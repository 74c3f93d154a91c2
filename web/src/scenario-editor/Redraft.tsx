import { useMutation } from "@tanstack/react-query";
import { WandSparkles } from "lucide-react";
import { useState } from "react";
import { useRights } from "../account/rights";
import { Field } from "../ui/Field";
import { Form } from "../ui/Form";
import { ProblemNote } from "../ui/ProblemNote";
import { useFocusReturn } from "../ui/useFocusReturn";

export function Redraft({ onRedraft }: { onRedraft: (instruction: string) => Promise<void> }) {
  const [isOpen, setOpen] = useState(false);
  const focusReturn = useFocusReturn();
  const redraft = useMutation({ mutationFn: onRedraft, onSuccess: () => setOpen(false) });
  if (!useRights().isAdult) return null;
  if (!isOpen) {
    return (
      <button type="button" className="button plain more" onClick={() => setOpen(true)}>
        <WandSparkles /> Redraft
      </button>
    );
  }
  return (
    <Form
      ref={focusReturn}
      className="stack tight redraft"
      onSubmit={(read) => redraft.mutate(read("instruction"))}
    >
      <Field
        label="What should be different?"
        name="instruction"
        hint="Optional. Your edits are saved first, and then a model writes this again."
        autoFocus
      />
      <ProblemNote title="Nothing was redrafted." problem={redraft.error} />
      <div className="row">
        <button type="submit" className="button primary">
          {redraft.isPending ? "Redrafting…" : "Redraft it"}
        </button>
        <button type="button" className="button plain" onClick={() => setOpen(false)}>
          Cancel
        </button>
      </div>
    </Form>
  );
}
