import { useMutation } from "@tanstack/react-query";
import { Plus, RefreshCw } from "lucide-react";
import { useState } from "react";
import { join } from "shlex";
import { api, ask } from "../api/client";
import type { ToolServer } from "../api/types";
import { Loaded } from "../ui/Loaded";
import { ProblemNote } from "../ui/ProblemNote";
import { count, listed } from "../ui/wording";
import { About } from "./About";
import { ServerForm } from "./ServerForm";
import { ofServer, refreshToolServers, useToolServers } from "./servers";

export default function ToolServerSettings() {
  const [isAdding, setAdding] = useState(false);
  return (
    <section className="stack" aria-label="Tool servers">
      <div>
        <h2>Tool servers</h2>
        <p className="quiet">
          An MCP server offers tools for characters to call, and resources for a story to recall.
          None is used until a story’s owner allows it, under Story settings in that story’s menu.
        </p>
      </div>
      <Loaded query={useToolServers()}>
        {(servers) => (
          <ul className="ruled tool-servers">
            {servers.map((server) => (
              <Server key={server.id} server={server} />
            ))}
            <li tabIndex={-1}>
              {isAdding ? (
                <ServerForm onClose={() => setAdding(false)} />
              ) : (
                <button type="button" className="button" onClick={() => setAdding(true)}>
                  <Plus /> Add a tool server
                </button>
              )}
            </li>
          </ul>
        )}
      </Loaded>
    </section>
  );
}

function Server({ server }: { server: ToolServer }) {
  const [isOpen, setOpen] = useState(false);
  const facts = [
    server.shared ? "Shared" : "For admins",
    server.has_key && "key saved",
    server.has_env && "variables saved",
  ];
  return (
    <li className="stack tight" aria-label={server.name} tabIndex={-1}>
      <div className="row">
        <div className="grow">
          {server.name} <span className="quiet small">· {facts.filter(Boolean).join(" · ")}</span>
          <p className={isOpen ? "quiet small" : "one-line quiet small"}>
            {server.url ?? join(server.command ?? [])}
          </p>
        </div>
        {!isOpen && (
          <button
            type="button"
            className="button plain"
            aria-label={`Edit ${server.name}`}
            onClick={() => setOpen(true)}
          >
            Edit
          </button>
        )}
      </div>
      {isOpen ? (
        <ServerForm server={server} onClose={() => setOpen(false)} />
      ) : (
        <Offers server={server} />
      )}
    </li>
  );
}

function Offers({ server }: { server: ToolServer }) {
  const params = ofServer(server.id);
  const refresh = useMutation({
    mutationFn: () => ask(api.POST("/api/v1/tool-servers/{server_id}/refresh", { params })),
    onSuccess: refreshToolServers,
  });
  const kinds = Object.entries({
    tool: server.tools,
    resource: server.resources,
    prompt: server.prompts,
  }).filter(([, offered]) => offered.length > 0);
  return (
    <details>
      <summary>
        Offers {listed(kinds.map(([kind, { length }]) => count(length, kind))) || "nothing"}
      </summary>
      <div className="nested stack">
        {kinds.map(([kind, offered]) => (
          <div key={kind} className="stack tight">
            <h3 className="caps quiet">
              {kind}s{kind === "prompt" && ", as slash commands"}
            </h3>
            {offered.map((each, index) => (
              <About key={index} {...each} />
            ))}
          </div>
        ))}
        <ProblemNote title="Not refreshed." problem={refresh.error} />
        <div className="row">
          <button
            type="button"
            className="button"
            onClick={() => refresh.isPending || refresh.mutate()}
          >
            <RefreshCw /> Refresh
          </button>
          <span className="quiet small" role="status">
            {refresh.isPending ? "Asking…" : refresh.isSuccess && "This is what it offers now."}
          </span>
        </div>
      </div>
    </details>
  );
}
