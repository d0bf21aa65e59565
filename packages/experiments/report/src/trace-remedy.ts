/** What should stand where a trace went wrong, as a sentence. */
import { counted, whole } from "@crosstrain/core";
import { ENDING, MARKERS, type SearchTree } from "@crosstrain/dfs";
import { clipped } from "./format.ts";
import { type Content, html, type Markup } from "./markup.ts";

const CHOICES_LISTED = 8;
const STATE_LENGTH = 400;

export const code = (text: string): Markup => html`<code>${clipped(text, STATE_LENGTH)}</code>`;

function oneOf(choices: readonly string[]): Content {
  const listed = choices.slice(0, CHOICES_LISTED).map(code);
  const rest = choices.length - listed.length;
  const items = rest > 0 ? [...listed, counted(rest, "other")] : listed;
  return items.map((item, i) => [i === 0 ? "" : i === items.length - 1 ? " or " : ", ", item]);
}

/** How a true trace goes on from the last state that this one reached. */
function wayOn({ nodes, current }: SearchTree): Markup {
  const { state, outcome } = nodes[current]!;
  if (outcome === "dead") {
    return html`The state ${code(state)} is a dead end, so the trace should go on with
    ${code("[RES] INVALID [BACKTRACK]")}.`;
  }
  const moves = current === 0 ? ["[STEP]"] : ["[STEP]", "[BACKTRACK]"];
  return html`The state ${code(state)} is still open, so the next move should be ${oneOf(moves)}.`;
}

export function traceRemedy(tree: SearchTree): Content {
  const { verdict, fault, nodes, current, budget } = tree;
  const expected = fault?.expected ?? [];
  if (verdict.acc === 1) {
    return verdict.reason !== "correct" && html`It should end with ${code(ENDING)}, and nothing more.`;
  }
  if (verdict.reason === "over_budget") return `At most ${whole(budget)} are allowed.`;
  if (verdict.reason.endsWith("too_long")) return undefined;
  if (nodes[current]!.outcome === "solved")
    return html`It should end with ${code(ENDING)}, and nothing more.`;
  if (verdict.reason === "wrong_bookkeeping" && expected.length === 0) return "This marker is out of order.";
  // A list of every marker would say nothing.
  if (expected.length === 0 || MARKERS.every((marker) => expected.includes(marker))) return wayOn(tree);
  switch (verdict.reason) {
    case "illegal_step":
      return html`From the state ${code(nodes[current]!.state)}, the step should be ${oneOf(expected)}.`;
    case "wrong_eval":
      return html`The evaluation should be ${oneOf(expected)}.`;
    case "wrong_state":
      return html`The state should be ${oneOf(expected)}.`;
    default:
      return html`It should be ${oneOf(expected)}.`;
  }
}
