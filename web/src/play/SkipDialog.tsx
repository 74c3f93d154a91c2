import { useMutation } from "@tanstack/react-query";
import type { Story } from "../api/types";
import { useActs } from "../ui/acts";
import { ViewDialog } from "../ui/Dialog";
import { Field, TextField } from "../ui/Field";
import { Form, type Read } from "../ui/Form";
import { ProblemNote } from "../ui/ProblemNote";
import { useKeptFields } from "../ui/useKeptFields";
import { closeView } from "../ui/useView";
import { capitalised } from "../ui/wording";
import { skipTime } from "./time";
import "./play.css";

const UNITS = ["days", "hours", "minutes"];

export default function SkipDialog({ story, onSkip }: { story: Story; onSkip: () => void }) {
  const { report } = useActs();
  const kept = useKeptFields(`skip:${story.id}`);
  const skip = useMutation({
    mutationFn: (read: Read) => {
      const span = Object.fromEntries(UNITS.map((unit) => [unit, Number(read(unit))]));
      return skipTime(story.id, { ...span, text: read("text") });
    },
    onSuccess(done) {
      kept.clear();
      closeView("dialog");
      onSkip();
      report(done);
    },
  });
  return (
    <ViewDialog title="Skip time" startsAt="input">
      <Form onSubmit={skip.mutate}>
        <div className="span-fields">
          {UNITS.map((unit) => (
            <Field
              key={unit}
              label={capitalised(unit)}
              type="number"
              min={0}
              step="any"
              placeholder="0"
              {...kept.field(unit)}
            />
          ))}
        </div>
        <TextField
          label="Meanwhile"
          hint={`Optional. The narrator says it.${story.scenario ? " Deadlines and daily use follow at once." : ""}`}
          {...kept.field("text")}
        />
        <ProblemNote problem={skip.error} />
        <div>
          <button type="submit" className="button primary" disabled={skip.isPending}>
            Skip
          </button>
        </div>
      </Form>
    </ViewDialog>
  );
}
