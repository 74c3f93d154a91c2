import type { Picture, PictureTerms } from "../api/types";
import { dollars } from "../ui/wording";

const ALT_CHARS = 200;

export function altOf({ prompt }: Picture): string {
  return prompt?.slice(0, ALT_CHARS) || "A picture of this moment";
}

export function termsInWords({ model, price, safe, checked }: PictureTerms): string {
  return [
    `A picture takes one call to ${model}${price == null ? "" : `, about ${dollars(price)}`}`,
    checked && ", and one to check its rating",
    ".",
    safe && " Safe mode is on.",
  ]
    .filter(Boolean)
    .join("");
}
