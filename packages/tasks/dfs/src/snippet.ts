// [STATE] 6 13 19 [STEP] 19 - 6 [EVAL] 13 13 [STATE] 13 13 [STEP] 13 + 13 [EVAL] 26

import { InputError, quote } from "@crosstrain/core";
import type { Descent } from "./descent.ts";
import { type Opening, traceHeader } from "./language.ts";
import { Reader } from "./reader.ts";
import type { SearchRules, SearchSpace } from "./search-space.ts";
import { START_TOKENS } from "./settings.ts";

const HEADER_TOKENS = 4;

/** One descent with no verdict (Appendix D.1), or undefined if it is longer than `maxTokens`. */
export function writeSnippet<State>(
  space: SearchSpace<State>,
  descent: Descent<State>,
  { header, maxTokens }: { header: Opening["header"]; maxTokens: number },
): string | undefined {
  if (START_TOKENS + (header ? HEADER_TOKENS : 0) + descent.wordCount > maxTokens) return undefined;
  const text = `[STATE] ${space.show(space.root)} [STEP] ${descent.text}`;
  return header ? `${traceHeader(header.goal, header.budget)} ${text}` : text;
}

export function documentFault(text: string, reason: string, at: number): InputError {
  const place = at < text.length ? quote(text.slice(at), 40) : "the end of the text";
  return new InputError(`The text does not replay: ${reason} at offset ${at} (${place}).`);
}

/** Replays a snippet, which must be in canonical form, and gives its leaf. Throws `InputError` at a fault. */
export function checkSnippet<State>(rules: SearchRules<State>, text: string, opening: Opening): State {
  let state = rules.root;
  if (rules.show(state) !== opening.state) throw documentFault(text, "wrong_state", text.indexOf("[STATE]"));
  const reader = new Reader(text, opening.end);
  const expect = (words: string, reason: string): void => {
    if (!reader.take(words)) throw documentFault(text, reader.done ? "unfinished" : reason, reader.at);
  };
  for (;;) {
    const stepAt = reader.at;
    const next = rules.play(state, reader.words(rules.stepLength));
    if (next === undefined) throw documentFault(text, "illegal_step", stepAt);
    state = next;
    const shown = rules.show(state);
    expect("[EVAL]", "missing_eval");
    expect(shown, "wrong_eval");
    if (rules.outcome(state) !== "open") break;
    expect("[STATE]", "unexpected_token");
    expect(shown, "wrong_state");
    expect("[STEP]", "unexpected_token");
  }
  if (!reader.done) throw documentFault(text, "unexpected_token", reader.at);
  return state;
}
