import type { Dashboard } from "../api/types";
import { capitalised, count, dollars, figure } from "../ui/wording";

type Use = Dashboard["models"][number];

export function Models({ models }: { models: Use[] }) {
  return (
    <section className="stack tight" aria-label="Models">
      <h2>Models</h2>
      <p className="quiet small">
        {models.length === 0 ? "None was called in this period." : `In all: ${costOf(models)}`}
      </p>
      <ul className="ruled">
        {models.map((use) => (
          <li key={use.model} className="row figures">
            <p className="figures-name">{use.model}</p>
            <p className="grow quiet small">
              {count(use.calls, "call")}, {figure(use.failed_calls)} failed.{" "}
              {count(use.prompt_tokens, "token")} read and {figure(use.reply_tokens)} written.{" "}
              {use.cache_share === null
                ? "Its server does not say what it cached."
                : `${Math.round(use.cache_share * 100)}% came from its cache.`}{" "}
              {capitalised(costOf([use]))}
            </p>
          </li>
        ))}
      </ul>
    </section>
  );
}

function costOf(uses: Use[]): string {
  if (uses.every(({ cost }) => cost === null)) return "the cost is not known.";
  const total = dollars(uses.reduce((sum, { cost }) => sum + (cost ?? 0), 0));
  const unpriced = uses.reduce((sum, { unpriced_calls }) => sum + unpriced_calls, 0);
  if (unpriced === 0) return `${total}.`;
  return `at least ${total}, as the cost of ${count(unpriced, "call")} is not known.`;
}
