import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Notices } from "../account/Notices";
import { api, ask } from "../api/client";
import type { Dashboard } from "../api/types";
import { Page } from "../shell/Page";
import { Choices } from "../ui/Choices";
import { Loaded } from "../ui/Loaded";
import { changeView, useView } from "../ui/useView";
import { day, figure } from "../ui/wording";
import { Charts } from "./Charts";
import { Jobs } from "./Jobs";
import { Models } from "./Models";
import { Storage } from "./Storage";
import { DASHBOARD_KEY, size, sum } from "./words";
import "./dashboard.css";

const POLL_MS = 5_000;
const PERIODS = [
  { value: "day", label: "24 hours" },
  { value: "week", label: "7 days" },
  { value: "month", label: "30 days" },
] as const;

export default function DashboardPage() {
  const asked = useView().period;
  const period = PERIODS.find(({ value }) => value === asked)?.value ?? "day";
  const dashboard = useQuery({
    queryKey: [...DASHBOARD_KEY, period],
    queryFn: () => ask(api.GET("/api/v1/dashboard", { params: { query: { period } } })),
    placeholderData: keepPreviousData,
    refetchInterval: POLL_MS,
  });
  return (
    <Page title="Dashboard" wide>
      <div className="stack">
        <div className="row dashboard-heading">
          <h1 className="grow">Dashboard</h1>
          <Choices
            label="Period"
            labelHidden
            options={PERIODS}
            value={period}
            onChange={(to) =>
              changeView({ period: to === "day" ? undefined : to }, { replace: true })
            }
          />
        </div>
        <Notices />
        {dashboard.data && dashboard.error && (
          <p className="note problem" role="alert">
            These figures are out of date. {dashboard.error.message}
          </p>
        )}
      </div>
      <Loaded query={dashboard}>
        {(now) => (
          <>
            <Headlines now={now} />
            <Charts charts={now.charts} />
            <Jobs now={now} />
            <Models models={now.models} />
            <Storage now={now} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Headlines({ now }: { now: Dashboard }) {
  const turns = (name: string) => sum(now.charts.turns.find((each) => each.name === name)?.values);
  const jobs = (state: "waiting" | "failed") => sum(now.jobs.map((each) => each[state]));
  const { made_at, error } = now.last_backup;
  const headlines: [string, string, string][] = [
    ["Replies", figure(turns("done")), `${figure(turns("failed"))} failed`],
    ["Jobs waiting", figure(jobs("waiting")), `${figure(jobs("failed"))} failed`],
    ["Workers", figure(now.workers.length), now.workers.length ? "alive" : "none is running"],
    [
      "Storage",
      size(sum(Object.values(now.storage_bytes))),
      now.free_bytes === null ? "" : `${size(now.free_bytes)} free`,
    ],
    ["Last backup", made_at ? day(made_at) : "none yet", error ? "the last attempt failed" : ""],
  ];
  return (
    <dl className="headlines">
      {headlines.map(([name, value, more]) => (
        <div key={name}>
          <dt className="caps quiet">{name}</dt>
          <dd className="headline">{value}</dd>
          <dd className="quiet small">{more}</dd>
        </div>
      ))}
    </dl>
  );
}
