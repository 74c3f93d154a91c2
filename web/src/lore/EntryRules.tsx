import type { ComponentType } from "react";
import type { EntryFields } from "../api/types";
import { ManyChoices } from "../ui/Choices";
import { Check, Field, NumberField, OneOfField } from "../ui/Field";
import type { Editing as EditingOf, NamesOf } from "../ui/useKeptEdits";
import { USUAL } from "./entries";
import { Knowers } from "./Knowers";
import { ListField } from "./ListField";
import { LOGICS, POSITIONS, ROLES, SCANNED, TRIGGERS } from "./words";

type Editing = EditingOf<EntryFields>;
type Fold = [title: string, Fields: ComponentType<Editing>, isSet: (now: EntryFields) => boolean];

const anyOf =
  (...names: (keyof EntryFields)[]) =>
  (now: EntryFields) =>
    names.some((name) => JSON.stringify(now[name]) !== JSON.stringify(USUAL[name]));

const FOLDS: Fold[] = [
  ["Who knows it", Knowers, ({ known_by: { people, tags } }) => people.length + tags.length > 0],
  [
    "How keys match",
    Matching,
    (now) =>
      anyOf("secondary_keys", "scan_depth", "also_scans")(now) ||
      now.case_sensitive === true ||
      now.whole_words === false,
  ],
  ["Chance and timing", Timing, anyOf("probability", "sticky", "cooldown", "delay", "triggers")],
  [
    "With other entries",
    Company,
    anyOf("exclude_recursion", "prevent_recursion", "delay_until_recursion", "groups"),
  ],
  ["Place in the prompt", Placing, anyOf("position", "order", "priority", "ignore_budget")],
];

/** All that most entries leave alone. A fold says when something in it is not as usual. */
export function EntryRules(editing: Editing) {
  return (
    <div>
      {FOLDS.map(([title, Fields, isSet]) => (
        <details key={title} className="fold">
          <summary>
            {title} {isSet(editing.now) && <span className="badge caps">Set</span>}
          </summary>
          <div className="stack">
            <Fields {...editing} />
          </div>
        </details>
      ))}
    </div>
  );
}

function controlsOf({ now, set }: Editing) {
  return {
    /** Left empty, a number is as usual. */
    number: (name: NamesOf<EntryFields, number | null>) => ({
      value: now[name],
      placeholder: String(USUAL[name] ?? ""),
      onChange: (value: number | null) => set({ [name]: value ?? USUAL[name] }),
    }),
    check: (name: NamesOf<EntryFields, boolean | null>, usual = false) => ({
      checked: now[name] ?? usual,
      onChange: (checked: boolean) => set({ [name]: checked }),
    }),
    value: <Name extends keyof EntryFields>(name: Name) => ({
      value: now[name],
      onChange: (value: EntryFields[Name]) => set({ [name]: value }),
    }),
  };
}

function Matching(editing: Editing) {
  const { now, set } = editing;
  const { number, check, value } = controlsOf(editing);
  return (
    <>
      <ListField
        label="Secondary keys"
        hint="A further test, once a key has been found."
        {...value("secondary_keys")}
      />
      {now.secondary_keys.length > 0 && (
        <OneOfField
          label="It fires only if"
          options={LOGICS}
          value={now.selective ? now.logic : "ignored"}
          onChange={(logic) =>
            set(logic === "ignored" ? { selective: false } : { selective: true, logic })
          }
        />
      )}
      <div className="fields">
        <Check label="Whole words only" {...check("whole_words", true)} />
        <Check label="Capitals must match" {...check("case_sensitive")} />
        <NumberField
          label="Scan depth"
          hint="How many of the newest messages are searched."
          {...number("scan_depth")}
          placeholder="The book’s"
        />
      </div>
      <ManyChoices label="Also search" options={SCANNED} {...value("also_scans")} />
    </>
  );
}

function Timing(editing: Editing) {
  const { number, value } = controlsOf(editing);
  return (
    <>
      <div className="fields">
        <NumberField
          label="Chance, in percent"
          hint="That it fires when it is called for."
          max={100}
          step="any"
          {...number("probability")}
        />
        <NumberField
          label="Waits"
          hint="Until the story has this many messages."
          {...number("delay")}
        />
        <NumberField
          label="Stays"
          hint="For this many messages once it fires."
          {...number("sticky")}
        />
        <NumberField
          label="Cools down"
          hint="For this many messages after that."
          {...number("cooldown")}
        />
      </div>
      <ManyChoices
        label="Only for these, if any is chosen"
        options={TRIGGERS}
        {...value("triggers")}
      />
    </>
  );
}

function Company(editing: Editing) {
  const { number, check, value } = controlsOf(editing);
  return (
    <>
      <div className="fields">
        <Check label="No other entry can fire it" {...check("exclude_recursion")} />
        <Check label="It fires no other entry" {...check("prevent_recursion")} />
        <NumberField
          label="Waits for other entries"
          hint="Above 0, only they can fire it. Lower numbers have their turn first."
          {...number("delay_until_recursion")}
        />
      </div>
      <ListField
        label="Groups"
        hint="When several entries of a group fire, only one is sent."
        {...value("groups")}
      />
      {editing.now.groups.length > 0 && (
        <div className="fields">
          <Check label="It wins over those that are drawn" {...check("group_override")} />
          <Check label="It loses to one with more keys found" {...check("group_scoring")} />
          <NumberField label="Weight in the draw" {...number("group_weight")} />
        </div>
      )}
    </>
  );
}

function Placing(editing: Editing) {
  const { number, check, value } = controlsOf(editing);
  const { position } = editing.now;
  const anyNumber = { min: undefined, step: "any" };
  return (
    <>
      <OneOfField label="It goes" options={POSITIONS} {...value("position")} />
      {position === "outlet" && (
        <Field
          label="Outlet"
          hint="It is sent where a card or the author’s note has {{outlet::this name}}."
          {...editing.field("outlet")}
        />
      )}
      <div className="fields">
        {position === "at_depth" && (
          <>
            <NumberField label="Depth" hint="How many messages follow it." {...number("depth")} />
            <OneOfField label="Sent as" options={ROLES} {...value("role")} />
          </>
        )}
        <NumberField
          label="Order"
          hint="The higher goes later, and so weighs more."
          {...anyNumber}
          {...number("order")}
        />
        <NumberField
          label="Priority"
          hint="The higher is kept when room is short."
          {...anyNumber}
          {...number("priority")}
          placeholder="Its order"
        />
      </div>
      <Check label="Send it even when the lore budget is spent" {...check("ignore_budget")} />
    </>
  );
}
