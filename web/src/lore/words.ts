/** An entry's choices, in a player's words. */

import type { EntryFields } from "../api/types";

export const LOGICS: Record<EntryFields["logic"] | "ignored", string> = {
  any: "Any secondary key is there too",
  all: "All the secondary keys are there too",
  none: "No secondary key is there",
  not_all: "Some secondary key is missing",
  ignored: "A key is there: ignore the secondary keys",
};

export const SCANNED: Record<EntryFields["also_scans"][number], string> = {
  persona: "Your persona",
  description: "Their description",
  personality: "Personality",
  scenario: "Scenario",
  depth_prompt: "Reminder",
  creator_notes: "Creator’s notes",
};

export const TRIGGERS: Record<EntryFields["triggers"][number], string> = {
  normal: "A new reply",
  continue: "Continue",
  regenerate: "Regenerate",
  swipe: "A swipe",
  impersonate: "Writing for you",
  quiet: "SillyTavern’s quiet prompts",
};

export const POSITIONS: Record<EntryFields["position"], string> = {
  before_character: "Before the card",
  after_character: "After the card",
  before_examples: "Before the examples",
  after_examples: "After the examples",
  before_note: "Before the author’s note",
  after_note: "After the author’s note",
  at_depth: "Among the recent messages",
  outlet: "Into an outlet",
};

export const ROLES: Record<EntryFields["role"], string> = {
  system: "An instruction",
  user: "Your words",
  assistant: "The model’s words",
};
