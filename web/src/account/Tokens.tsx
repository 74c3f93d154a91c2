import { useMutation, useQuery } from "@tanstack/react-query";
import { type Answer, api, ask, askAll } from "../api/client";
import type { Token } from "../api/types";
import { CopyField } from "../ui/CopyField";
import { Field } from "../ui/Field";
import { Form } from "../ui/Form";
import { Loaded } from "../ui/Loaded";
import { ProblemNote } from "../ui/ProblemNote";
import { day } from "../ui/wording";
import { nameOf } from "./words";

const OWN = "/api/v1/account/tokens";
const THEIRS = "/api/v1/users/{user_id}/tokens";

type Props = {
  whose: string;
  list: () => Promise<Token[]>;
  create: (name: string) => Promise<Answer<{ token: string }>>;
  revoke: (token_id: string) => Promise<Answer<unknown>>;
};

export function OwnTokens() {
  return (
    <Tokens
      whose="own"
      list={() => askAll((query) => api.GET(OWN, { params: { query } }))}
      create={(name) => api.POST(OWN, { body: { name } })}
      revoke={(token_id) => api.DELETE(`${OWN}/{token_id}`, { params: { path: { token_id } } })}
    />
  );
}

export function TokensOf({ userId: user_id }: { userId: string }) {
  return (
    <Tokens
      whose={user_id}
      list={() => askAll((query) => api.GET(THEIRS, { params: { path: { user_id }, query } }))}
      create={(name) => api.POST(THEIRS, { params: { path: { user_id } }, body: { name } })}
      revoke={(token_id) =>
        api.DELETE(`${THEIRS}/{token_id}`, { params: { path: { user_id, token_id } } })
      }
    />
  );
}

function Tokens({ whose, list, create, revoke }: Props) {
  const tokens = useQuery({ queryKey: ["tokens", whose], queryFn: list, gcTime: 0 });
  const onSettled = () => tokens.refetch();
  const creating = useMutation({ mutationFn: (name: string) => ask(create(name)), onSettled });
  const revoking = useMutation({ mutationFn: (id: string) => ask(revoke(id)), onSettled });
  return (
    <div className="stack">
      <Loaded query={tokens}>
        {(all) => (
          <ul className="ruled">
            {all.length === 0 && <li className="quiet">No browser is signed in.</li>}
            {all.map((token) => (
              <li key={token.id} className="row" aria-label={nameOf(token)}>
                <p className="grow">
                  <bdi>{nameOf(token)}</bdi>{" "}
                  <span className="quiet small">
                    · {token.kind === "browser" ? "signed in" : "made"} {day(token.created_at)}
                    {token.kind === "front_end" && " · only plays stories"}
                    {token.current && " · this one"}
                  </span>
                </p>
                {!token.current && (
                  <button
                    type="button"
                    className="button plain"
                    onClick={() => revoking.mutate(token.id)}
                  >
                    {token.kind === "browser" ? "Sign it out" : "Revoke"}
                  </button>
                )}
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      <ProblemNote problem={revoking.error ?? creating.error} />
      {creating.data && (
        <CopyField
          label="The new token"
          hint="Copy it now. It is not shown again."
          value={creating.data.token}
        />
      )}
      <Form onSubmit={(read) => creating.mutate(read("purpose"))}>
        <Field
          label="A token for another program"
          hint="It can do all that this account can."
          name="purpose"
          placeholder="What it is for"
          required
        />
        <div>
          <button type="submit" className="button" disabled={creating.isPending}>
            Make a token
          </button>
        </div>
      </Form>
    </div>
  );
}
