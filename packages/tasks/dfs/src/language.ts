// [GOAL] 12 [BUDGET] 19 [STATE] 6 13 19
// [STEP] 19 - 6 [EVAL] 13 13 [STATE] 13 13 [STEP] 13 + 13 [EVAL] 26 [RES] INVALID
// [BACKTRACK] [BUDGET] 18 [BACKTRACK] [BUDGET] 17 [GOAL] 12 [STATE] 6 13 19
// [STEP] 19 - 13 [EVAL] 6 6 [STATE] 6 6 [STEP] 6 + 6 [EVAL] 12 [RES] VALID [END]

import { InputError, quote } from "@crosstrain/core";

export const MARKERS = [
  "[GOAL]",
  "[STATE]",
  "[STEP]",
  "[EVAL]",
  "[RES]",
  "[BACKTRACK]",
  "[BUDGET]",
  "[END]",
] as const;
export type Marker = (typeof MARKERS)[number];

export const ENDING = "[RES] VALID [END]";

/** The leaves of a family that asks whether something can be done. The first is also its goal. */
export const SOLVED = "T";
export const DEAD = "F";

export const isTruthLeaf = (state: string): boolean => state === SOLVED || state === DEAD;

export function checkTruthGoal(goal: string, subject: string): void {
  if (goal !== SOLVED) throw new InputError(`The goal of ${subject} is T, but found ${quote(goal)}.`);
}

/** The words that every family shares, with the numerals up to `maxNumber`. */
export function traceVocabulary(maxNumber: number): string[] {
  return [...MARKERS, "VALID", "INVALID", ...Array.from({ length: maxNumber + 1 }, (_, n) => String(n))];
}

export function traceHeader(goal: string, budget: number): string {
  return `[GOAL] ${goal} [BUDGET] ${budget}`;
}

/** It ends with the first `[STEP]`: otherwise models go on writing the state. */
export function tracePrompt(goal: string, budget: number, state: string): string {
  return `${traceHeader(goal, budget)} [STATE] ${state} [STEP]`;
}

/** What stands before the first `[STEP]`. Only a snippet may lack the header. */
export interface Opening {
  header?: { goal: string; budget: number };
  state: string;
  /** The offset just past the first `[STEP]`. */
  end: number;
}

const OPENING = /^(?:\[GOAL\] ([^ ]+) \[BUDGET\] (0|[1-9]\d{0,14}) )?\[STATE\] ([^[]+) \[STEP\]/;

export function readOpening(text: string): Opening {
  const match = OPENING.exec(text);
  if (!match) {
    throw new InputError(`Expected "[GOAL] … [BUDGET] … [STATE] … [STEP]", but found ${quote(text)}.`);
  }
  const [whole, goal, budget, state] = match;
  const header = goal === undefined ? undefined : { goal, budget: Number(budget) };
  return { header, state: state!, end: whole.length };
}

/** What a prompt or a whole trace poses. */
export interface Posed {
  goal: string;
  budget: number;
  state: string;
}

export function readPosed(trace: string): Posed {
  const { header, state } = readOpening(trace);
  if (!header) throw new InputError(`A trace starts with "[GOAL] … [BUDGET] …", but found ${quote(trace)}.`);
  return { goal: header.goal, budget: header.budget, state };
}

export function readTracePrompt(prompt: string): Posed {
  const text = prompt.trim().replace(/\s+/g, " ");
  const rest = text.slice(readOpening(text).end);
  if (rest) throw new InputError(`A trace prompt ends with its first [STEP], but ${quote(rest)} follows.`);
  return readPosed(text);
}
