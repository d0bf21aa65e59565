/*
 * The official data also poses each plan as the input of a Python function:
 *
 * adj_list = {7: [(4, 3.0)], 9: [(4, 3.0)], 4: [(2, 0.0)], 2: [], 5: [(7, 4.0), (9, 0.5)]}
 * source = 5
 * target = 2
 */
import { InputError } from "@crosstrain/core";
import { makePlan, type Plan } from "./plan.ts";
import { durationOfSeconds } from "./units.ts";

const INPUTS = /^adj_list = \{(.*)\}\s+source = (\d+)\s+target = (\d+)$/m;
const NODE = /(\d+): \[([^[\]]*)\](?:, ?|$)/g;
const EDGE = /\((\d+), ?(\d+(?:\.\d+)?)\)(?:, ?|$)/g;

function matchWhole(text: string, pattern: RegExp): RegExpExecArray[] {
  if (text.replace(pattern, "") !== "")
    throw new InputError("adj_list is not a dict of lists of (node, weight).");
  return [...text.matchAll(pattern)];
}

/** An edge's weight is the minutes of the step that it enters, to two decimals, which still tells whole seconds apart. */
export function readCodeQuestion(question: string): Plan | undefined {
  const [, dict, source, target] = INPUTS.exec(question) ?? [];
  if (dict === undefined) return undefined;
  const nodes = matchWhole(dict, NODE);
  const entering = new Map(nodes.map(([, node]) => [node!, [] as { from: string; seconds: number }[]]));
  for (const [, from, edges] of nodes) {
    if (edges === "" && from !== target) throw new InputError(`Node ${from} does not lead to the target.`);
    for (const [, to, minutes] of matchWhole(edges!, EDGE)) {
      if (!entering.has(to!)) throw new InputError(`Node ${to} is not listed.`);
      entering.get(to!)!.push({ from: from!, seconds: Math.round(Number(minutes) * 60) });
    }
  }
  if (entering.get(target!)?.some(({ seconds }) => seconds > 0))
    throw new InputError("The target takes time.");
  const steps = [...entering].filter(([node]) => node !== source && node !== target);
  return makePlan(
    steps.map(([node, edges]) => {
      if (new Set(edges.map(({ seconds }) => seconds)).size !== 1)
        throw new InputError(`The edges into node ${node} do not give it one duration, so this is no plan.`);
      // The nodes' numbers are random, and must not pass for the steps' numbers.
      const after = edges.flatMap(({ from }) => (from === source ? [] : `node ${from}`));
      return { name: `node ${node}`, duration: durationOfSeconds(edges[0]!.seconds), after };
    }),
  );
}
