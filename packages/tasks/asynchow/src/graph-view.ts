/*
 * A directed graph has this adjacency list:
 * {'1': ['3'], '2': ['3'], '3': ['END'], 'END': [], 'START': ['1', '2']}
 *
 * Passing through a node takes the time below. START and END take none.
 * {'1': '4 minutes', '2': '30 seconds', '3': '3 minutes'}
 *
 * How long does the longest path from START to END take? …
 */
import { InputError, quote, type Random } from "@crosstrain/core";
import { ANSWER_REQUESTS } from "./answer-request.ts";
import { firstSteps, followersOf, makePlan, type Plan } from "./plan.ts";
import { parseStepDuration } from "./step-duration.ts";
import { durationText } from "./units.ts";

const EDGE_HEADINGS = [
  "A directed graph has this adjacency list:",
  "Each node of a directed acyclic graph is listed here with the nodes that it points to:",
  "The following dictionary maps every node of a directed graph to its successors:",
];

const TIME_HEADINGS = [
  "Passing through a node takes the time below. START and END take none.",
  "The nodes have these durations, while START and END take no time:",
  "Apart from START and END, which are instant, each node lasts as follows:",
];

const QUESTIONS = [
  "How long does the longest path from START to END take?",
  "Of all the paths from START to END, which takes the most time, and how much is that? Only the time is wanted.",
  "What is the greatest total duration of any route that leads from START to END?",
];

export function renderGraph(plan: Plan, random: Random): string {
  const list = (steps: readonly number[]): string => steps.map((step) => `'${step + 1}'`).join(", ");
  const edges = followersOf(plan).map((later, step) => `'${step + 1}': [${list(later) || "'END'"}]`);
  const first = firstSteps(plan);
  const times = plan.steps.map(({ duration }, step) => `'${step + 1}': '${durationText(duration)}'`);
  return [
    random.pick(EDGE_HEADINGS),
    `{${edges.join(", ")}, 'END': [], 'START': [${list(first)}]}`,
    "",
    random.pick(TIME_HEADINGS),
    `{${random.shuffle(times).join(", ")}}`,
    "",
    `${random.pick(QUESTIONS)} ${random.pick(ANSWER_REQUESTS)}`,
  ].join("\n");
}

const ENTRY = /\s*('[^']*'|"[^"]*"|\w+)\s*:\s*(\[[^\]]*\]|'[^']*'|"[^"]*")\s*(?:,|$)/y;

function unquote(text: string): string {
  const bare = text.trim();
  return bare[0] === "'" || bare[0] === '"' ? bare.slice(1, -1) : bare;
}

/** A flat dict as Python or JSON writes it. `JSON.parse` would let a repeated key hide the first. */
function readDict(dict: string): Map<string, string> {
  const body = dict.slice(1, -1).trim();
  const entries = new Map<string, string>();
  for (let at = 0; at < body.length; at = ENTRY.lastIndex) {
    ENTRY.lastIndex = at;
    const [, key, value] = ENTRY.exec(body) ?? [];
    if (key === undefined) throw new InputError(`Cannot read the graph's dict at ${quote(body.slice(at))}.`);
    if (entries.has(unquote(key))) throw new InputError(`Node ${unquote(key)} is listed twice.`);
    entries.set(unquote(key), value!);
  }
  return entries;
}

function readTargets(node: string, list: string): string[] {
  if (!list.startsWith("["))
    throw new InputError(`Node ${node} needs a list of the nodes that it points to.`);
  return list.slice(1, -1).split(",").map(unquote).filter(Boolean);
}

/** Reads our wordings and the official one. */
export function parseGraph(prompt: string): Plan {
  const [edgeDict, timeDict] = prompt.match(/\{[^{}]*\}/g) ?? [];
  if (edgeDict === undefined || timeDict === undefined) {
    throw new InputError("The prompt needs an adjacency dict with START and END, then a dict of durations.");
  }
  const times = readDict(timeDict);
  const before = new Map([...times.keys(), "END"].map((node) => [node, [] as string[]]));
  if (times.has("START") || times.has("END")) throw new InputError("START and END can have no duration.");
  const leading = new Set<string>();
  for (const [node, list] of readDict(edgeDict)) {
    for (const target of readTargets(node, list)) {
      if (node === "END" || target === "START") throw new InputError("An edge leaves END or enters START.");
      const unknown = [node, target].find((name) => name !== "START" && !before.has(name));
      if (unknown !== undefined) throw new InputError(`Node ${unknown} has no duration.`);
      before.get(target)!.push(node);
      leading.add(node);
    }
  }
  const plan = makePlan(
    [...times].map(([name, time]) => ({
      name,
      duration: parseStepDuration(unquote(time)),
      after: before.get(name)!.filter((node) => node !== "START"),
    })),
  );
  // Such a node would count in the plan's time, though it lies on no path from START to END.
  const stray = [...times.keys()].find((node) => before.get(node)!.length === 0 || !leading.has(node));
  if (stray !== undefined) throw new InputError(`Node ${stray} lies on no path from START to END.`);
  return plan;
}
