import { useQuery } from "@tanstack/react-query";
import { api, ask } from "../api/client";
import type { Limit } from "../api/types";
import { Loaded } from "../ui/Loaded";
import { count, figure } from "../ui/wording";

const MB = 1024 * 1024;

const IN_WORDS: Record<Limit["unit"], (amount: number) => string> = {
  chars: (amount) => count(amount, "character"),
  bytes: (amount) => (amount < MB ? count(amount, "byte") : `${figure(amount / MB)} MB`),
  depth: (amount) => count(amount, "level"),
  seconds: (amount) => count(amount, "second"),
  members: (amount) => count(amount, "file"),
  entries: (amount) => count(amount, "entry", "entries"),
  calls: (amount) => count(amount, "call"),
  policies: (amount) => figure(amount),
};

export function Limits() {
  const limits = useQuery({ queryKey: ["limits"], queryFn: () => ask(api.GET("/api/v1/limits")) });
  return (
    <section className="stack tight" aria-label="Limits">
      <div>
        <h2>Limits</h2>
        <p className="quiet">Nothing is cut silently: if you pass a limit, you are told which.</p>
      </div>
      <details>
        <summary>Every limit</summary>
        <p className="quiet small limits-how">
          To change one, set its variable where Canonry runs, and start it again.
        </p>
        <Loaded query={limits}>
          {({ items }) => (
            <dl className="ruled">
              {items.map(({ setting, meaning, unit, value, default: usual }) => (
                <div key={setting}>
                  <dt>
                    {meaning}: <strong>{IN_WORDS[unit](value)}</strong>
                  </dt>
                  <dd className="quiet small">
                    {value === usual ? "The default" : `The default is ${IN_WORDS[unit](usual)}`} ·{" "}
                    <code>{setting}</code>
                  </dd>
                </div>
              ))}
            </dl>
          )}
        </Loaded>
      </details>
    </section>
  );
}
