/** A refusal from the server, or the lack of an answer. `message` says what to do. */
export class Problem extends Error {
  constructor(
    readonly code: string,
    detail: string,
    readonly status?: number,
  ) {
    super(detail);
  }
}

export function unreachable(): Problem {
  return new Problem(
    "canonry_unreachable",
    "Canonry is not answering. Check that it is running and that this device is online.",
  );
}

/** A proxy in front of Canonry answers with a page of its own, not with problem details. */
export function problemIn(body: unknown, status: number): Problem {
  if (typeof body === "object" && body && "code" in body && "detail" in body) {
    return new Problem(String(body.code), String(body.detail), status);
  }
  return new Problem(
    "unexpected_answer",
    `Something between this page and Canonry answered with status ${status}. Try again, or check the proxy.`,
    status,
  );
}

export function isSignedOut(error: unknown): boolean {
  return error instanceof Problem && error.status === 401;
}
