import { useMutation } from "@tanstack/react-query";
import { useSearchParams } from "wouter";
import { cache } from "../api/cache";
import { api, ask } from "../api/client";
import { isSignedOut } from "../api/problem";
import { Cover } from "../shell/Cover";
import { Field } from "../ui/Field";
import { Form } from "../ui/Form";
import { ProblemNote } from "../ui/ProblemNote";

const WRONG_TOKEN = { message: "That token is unknown or has expired. Make a new one." };

export function SignIn() {
  const [params, setParams] = useSearchParams();
  const expired = params.get("sign_in") === "expired";
  const signIn = useMutation({
    mutationFn: (token: string) => ask(api.POST("/api/v1/sign-in", { body: { token } })),
    onSuccess: () => {
      if (expired) setParams({}, { replace: true });
      return cache.invalidateQueries();
    },
  });

  return (
    <Cover>
      <div className="stack">
        <title>Sign in · Canonry</title>
        <h1>Sign in</h1>
        {expired && (
          <p className="note" role="status">
            That link has been used or has expired. Each link works once.
          </p>
        )}
        <p>
          On the machine that runs Canonry, run <code>canonry token --link</code> and open the link
          that it prints.
        </p>
      </div>
      <Form onSubmit={(read) => signIn.mutate(read("token"))}>
        <Field
          label="Or paste a token"
          hint={
            <>
              <code>canonry token</code> prints one.
            </>
          }
          name="token"
          type="password"
          required
        />
        <ProblemNote problem={isSignedOut(signIn.error) ? WRONG_TOKEN : signIn.error} />
        <div>
          <button type="submit" className="button primary" disabled={signIn.isPending}>
            Sign in
          </button>
        </div>
      </Form>
    </Cover>
  );
}
