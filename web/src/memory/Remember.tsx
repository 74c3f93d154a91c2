import { useMutation } from "@tanstack/react-query";
import { api, ask, inStory } from "../api/client";
import { refreshStory } from "../story/stories";
import { Form } from "../ui/Form";
import { ProblemNote } from "../ui/ProblemNote";
import { useKeptFields } from "../ui/useKeptFields";
import { changeView } from "../ui/useView";

export function Remember({ storyId }: { storyId: string }) {
  const kept = useKeptFields(`remember:${storyId}`);
  const field = kept.field("text");
  const remember = useMutation({
    mutationFn: (text: string) =>
      ask(
        api.POST("/api/v1/stories/{story_id}/memories", {
          params: inStory(storyId),
          body: { text },
        }),
      ),
    onSuccess: ({ id }) => {
      kept.clear();
      changeView({ memory: id, message: undefined }, { replace: true });
      refreshStory(storyId);
    },
  });

  return (
    <Form className="stack tight" onSubmit={(read) => remember.mutate(read("text"))}>
      <ProblemNote problem={remember.error} />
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
          disabled={!field.value.trim() || remember.isPending}
        >
          Add
        </button>
      </div>
    </Form>
  );
}
