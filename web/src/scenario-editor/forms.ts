/** The vocabulary in which the editor's forms are described. */

import type { Scenario } from "../api/types";

/** Any object of a scenario. The forms say what it holds, and the server checks it. */
export type Piece = Record<string, unknown>;

type Simple = "line" | "prose" | "number" | "flag" | "lines" | "amounts" | "value";

export type Spec = { label: string; hint?: string } & (
  | { kind: Simple }
  | { kind: "oneOf"; options: Record<string, string> }
  | { kind: "named"; among: (scenario: Scenario) => string[] }
  | { kind: "conditions" | "changes" }
  | ListSpec
);

/** `one` is what an item is called, and `blank` is how a new one begins. */
export type ListSpec = { kind: "list"; one: string; form: FormSpec; blank: Piece };

export type FormSpec = Record<string, Spec>;

const of =
  <Kind extends Simple | "conditions" | "changes">(kind: Kind) =>
  (label: string, hint?: string) => ({ kind, label, hint });

export const line = of("line");
export const prose = of("prose");
export const number = of("number");
export const flag = of("flag");
export const lines = of("lines");
export const amounts = of("amounts");
export const value = of("value");
export const conditions = of("conditions");
export const changes = of("changes");

export function oneOf(label: string, options: Record<string, string>, hint?: string): Spec {
  return { kind: "oneOf", label, options, hint };
}

export function list(label: string, one: string, form: FormSpec, blank: Piece = {}): Spec {
  const texts = Object.keys(form).filter((key) => key === "name" || key === "text");
  return {
    kind: "list",
    label,
    one,
    form,
    blank: { ...Object.fromEntries(texts.map((key) => [key, ""])), ...blank },
  };
}

/** Lists of words are typed one to a line, so they may hold blank ones until they are saved. */
export function withoutBlankLines<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value), (_, each) =>
    Array.isArray(each) ? each.filter((item) => typeof item !== "string" || item.trim()) : each,
  );
}
