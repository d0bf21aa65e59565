import type { Range, SettingSpec } from "@crosstrain/core";

export type TraceSettings = { budget: Range; maxTokens: number };
export type SnippetSettings = TraceSettings & { headerShare: number };

/** The paper's context length. */
export const DEFAULT_MAX_TOKENS = 1024;

/** The trainer opens each document with a start token, which counts toward `maxTokens`. */
export const START_TOKENS = 1;

export const TRACE_SETTINGS = {
  budget: { type: "range", min: 0, max: 1000, about: "How many backtracks a trace may make." },
  maxTokens: {
    type: "integer",
    min: 16,
    max: 32_768,
    about: "The most tokens in a whole text, counting the trainer's start token.",
  },
} as const satisfies Record<keyof TraceSettings, SettingSpec>;

export const SNIPPET_SETTINGS = {
  ...TRACE_SETTINGS,
  headerShare: { type: "share", about: "The share of snippets that open with a goal and a budget." },
} as const satisfies Record<keyof SnippetSettings, SettingSpec>;

export const BUDGET_RULE = "the budget must be a whole number of 0 or more";

export function isBudget(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}
