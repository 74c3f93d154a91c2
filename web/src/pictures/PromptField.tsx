import type { PicturePreview } from "../api/types";
import { TextField } from "../ui/Field";
import { count, listed } from "../ui/wording";
import { termsInWords } from "./words";

type Props = { preview: PicturePreview; text: string; onChange: (text: string) => void };

/** The words to draw from, and all else that is sent with them. */
export function PromptField({
  preview: { terms, portraits, reference_ids },
  text,
  onChange,
}: Props) {
  const along = [
    ...portraits.map((name) => `${name}’s portrait`),
    ...(reference_ids.length ? ["the last picture"] : []),
  ];
  const over = text.length - terms.prompt_chars;
  return (
    <TextField
      label="What to draw"
      rows={8}
      required
      value={text}
      onChange={({ target }) => onChange(target.value)}
      hint={[
        over > 0 && `It is ${count(over, "character")} too long.`,
        termsInWords(terms),
        along.length > 0 && `Sent with ${listed(along)}.`,
        terms.steering && `The rating adds: “${terms.steering}”`,
      ]
        .filter(Boolean)
        .join(" ")}
    />
  );
}
