import { api, ask } from "../api/client";
import { Problem } from "../api/problem";
import type { Prices, RoutedModel } from "../api/types";
import { Field } from "../ui/Field";
import type { Read } from "../ui/Form";
import type { Role } from "./ModelChoice";

const LABELS: Record<keyof Prices, string> = {
  prompt: "Tokens read",
  reply: "Tokens written",
  cached: "Read from its cache",
  cache_written: "Put into its cache",
};
const SORTS = Object.keys(LABELS) as (keyof Prices)[];

export function PriceFields({ as, of }: { as: Role; of: RoutedModel }) {
  const { prices, entered_prices: entered } = of.known;
  const listed = entered ? null : prices;
  return (
    // Prices belong to the model, so another route's form may have changed them.
    <details key={`${of.provider_id} ${of.model} ${JSON.stringify(entered)}`}>
      <summary>
        Prices of <bdi>{of.model}</bdi>
        {!prices && ": not known"}
      </summary>
      <div className="stack">
        <p className="quiet small">
          In US dollars for a million tokens, to reckon what calls cost. Those left empty are as its
          server lists them, if it does.
        </p>
        <div className="fields">
          {SORTS.map((sort) => (
            <Field
              key={sort}
              name={`${as}-${sort}-price`}
              label={LABELS[sort]}
              type="number"
              min={0}
              step="any"
              placeholder={String(listed?.[sort] ?? "")}
              defaultValue={entered?.[sort] ?? ""}
            />
          ))}
        </div>
      </div>
    </details>
  );
}

export async function savePrices(read: Read, as: Role, { provider_id, model, known }: RoutedModel) {
  const typed = (sort: keyof Prices) => read(`${as}-${sort}-price`);
  if (SORTS.every((sort) => typed(sort) === String(known.entered_prices?.[sort] ?? ""))) return;
  const path = { provider_id };
  if (!SORTS.some(typed)) {
    const params = { path, query: { model } };
    await ask(api.DELETE("/api/v1/providers/{provider_id}/prices", { params }));
    return;
  }
  const listed = known.entered_prices ? null : known.prices;
  const [prompt, reply, cached, cache_written] = SORTS.map((sort) =>
    typed(sort) ? Number(typed(sort)) : listed?.[sort],
  );
  if (prompt == null || reply == null) {
    throw new Problem("invalid_request", "Give prices for both tokens read and tokens written.");
  }
  const body = { model, prompt, reply, cached, cache_written };
  await ask(api.PUT("/api/v1/providers/{provider_id}/prices", { params: { path }, body }));
}
