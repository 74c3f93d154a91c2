import { useMutation } from "@tanstack/react-query";
import { useActs } from "../story/acts";
import { Form } from "../ui/Form";
import { ProblemNote } from "../ui/ProblemNote";
import { useKeptFields } from "../ui/useKeptFields";
import { changeView } from "../ui/useView";
import { remember } from "./verdicts";

export function Remember({ storyId }: { storyId: string }) {
  const kept = useKeptFields(`remember:${storyId}`);
  const field = kept.field("text");
  const { act } = useActs();
  const writing = useMutation({
    mutationFn: (text: string) => remember(storyId, text),
    onSuccess: (done) => {
      kept.clear();
      changeView({ memory: done.memory.id, message: undefined }, { replace: true });
      act(async () => done);
    },
  });

  return (
    <Form className="stack tight" onSubmit={(read) => writing.mutate(read("text"))}>
      <ProblemNote problem={writing.error} />
      <div className="row">
        <input
          className="input grow"
          dir="auto"
          autoComplete="off"
          aria-label="A fact to make canon"
          placeholder="Write a canon fact…"
          {...field}
        />
        <button
          type="submit"
          className="button"
          disabled={!field.value.trim() || writing.isPending}
        >
          Add
        </button>
      </div>
    </Form>
  );
}
