import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { NewPassword } from "../account/NewPassword";
import { TokensOf } from "../account/Tokens";
import { ROLES, ratingsUpTo } from "../account/words";
import { cache, STATUS_KEY } from "../api/cache";
import { api, ask } from "../api/client";
import type { User } from "../api/types";
import { ConfirmErasure } from "../erasure/ConfirmErasure";
import { useActs } from "../ui/acts";
import { Choices } from "../ui/Choices";
import { Field } from "../ui/Field";
import { Form } from "../ui/Form";
import { ProblemNote } from "../ui/ProblemNote";

export const USERS_KEY = ["users"];

const USER = "/api/v1/users/{user_id}";
const CHILDS_CAPS = ratingsUpTo("PG-13");

type Rights = Pick<User, "role" | "rating_cap" | "cap_enforced">;

const refresh = () =>
  Promise.all([USERS_KEY, STATUS_KEY].map((queryKey) => cache.invalidateQueries({ queryKey })));

export function AccountForm({ user, onClose }: { user?: User; onClose: () => void }) {
  const { report } = useActs();
  const [rights, setRights] = useState<Rights>({
    role: user?.role ?? "user",
    rating_cap: user?.rating_cap ?? "Unrated",
    cap_enforced: user?.cap_enforced ?? false,
  });
  const [erasing, setErasing] = useState(false);
  const params = { path: { user_id: user?.id ?? "" } };
  const save = useMutation({
    mutationFn: ({ name, password }: { name: string; password: string }) =>
      ask(
        user
          ? api.PATCH(USER, { params, body: { ...rights, name, password: password || undefined } })
          : api.POST("/api/v1/users", { body: { ...rights, name, password } }),
      ),
    async onSuccess({ name }) {
      await refresh();
      report({ said: user ? "Saved." : `${name} can sign in now.` });
      onClose();
    },
  });
  async function erase() {
    await ask(api.POST(`${USER}/erase`, { params }));
    await refresh();
    report({ said: "The account is erased." });
  }

  return (
    <div className="stack nested">
      <Form onSubmit={(read) => save.mutate({ name: read("name"), password: read("password") })}>
        <Field label="Name" name="name" defaultValue={user?.name} required />
        <NewPassword required={!user} />
        <RightsFields rights={rights} onChange={setRights} />
        <ProblemNote title="Not saved." problem={save.error} />
        <div className="row">
          <button type="submit" className="button primary" disabled={save.isPending}>
            {user ? "Save" : "Add"}
          </button>
          <button type="button" className="button plain" onClick={() => onClose()}>
            Cancel
          </button>
          <span className="grow" />
          {user && (
            <button type="button" className="button plain" onClick={() => setErasing(true)}>
              Erase this account…
            </button>
          )}
        </div>
      </Form>
      {user && (
        <details>
          <summary>Browsers and tokens</summary>
          <TokensOf userId={user.id} />
        </details>
      )}
      {user && erasing && (
        <ConfirmErasure title="Erase this account?" erase={erase} onClose={() => setErasing(false)}>
          <p>
            <bdi>{user.name}</bdi> goes, with every story, character and persona that they own. What
            they wrote in someone else’s story stays.
          </p>
        </ConfirmErasure>
      )}
    </div>
  );
}

function RightsFields({ rights, onChange }: { rights: Rights; onChange: (to: Rights) => void }) {
  const { role, rating_cap, cap_enforced } = rights;
  const isChild = role === "child";
  function setRole(to: Rights["role"]) {
    const cap = CHILDS_CAPS.includes(rating_cap) ? rating_cap : "PG";
    onChange(
      to === "child" ? { role: to, rating_cap: cap, cap_enforced: true } : { ...rights, role: to },
    );
  }
  return (
    <>
      <div className="stack tight">
        <Choices
          label="Role"
          options={(["child", "user", "admin"] as const).map((value) => ({
            value,
            label: ROLES[value].name,
          }))}
          value={role}
          onChange={setRole}
        />
        <p className="quiet small">{ROLES[role].may}</p>
      </div>
      <div className="stack tight">
        <Choices
          label="Rating cap"
          options={(isChild ? CHILDS_CAPS : ratingsUpTo("Unrated")).map((value) => ({
            value,
            label: value,
          }))}
          value={rating_cap}
          onChange={(cap) => onChange({ ...rights, rating_cap: cap })}
        />
        {rating_cap !== "Unrated" && (
          <>
            <label className="check">
              <input
                type="checkbox"
                checked={cap_enforced}
                disabled={isChild}
                onChange={() => onChange({ ...rights, cap_enforced: !cap_enforced })}
              />
              Have a model check all that is generated{isChild && " (always, for a child)"}
            </label>
            <p className="quiet small">
              {cap_enforced
                ? "Replies then come whole, after a second call. A model can be wrong, so this does not replace an adult."
                : "Without this, the model is only asked to keep within the rating."}
            </p>
          </>
        )}
      </div>
    </>
  );
}
