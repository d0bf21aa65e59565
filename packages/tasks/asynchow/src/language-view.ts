/*
 * To make tea, here are the steps and how long each takes.
 * Step 1. Boil the water. (4 minutes)
 * Step 2. Find a mug. (30 seconds)
 * Step 3. Steep the tea. (3 minutes)
 *
 * Some steps must wait for others:
 * Step 3 must follow steps 1 and 2.
 *
 * Question: …
 */
import { InputError, quote, type Random } from "@crosstrain/core";
import { ANSWER_REQUESTS } from "./answer-request.ts";
import { followersOf, makePlan, type NamedStep, type Plan } from "./plan.ts";
import { readRule } from "./read-rule.ts";
import { parseStepDuration } from "./step-duration.ts";
import { durationText } from "./units.ts";

/** What stands before and after the goal. */
const OPENINGS = [
  ["To ", ", here are the steps and how long each takes."],
  ["You want to ", ". These are the steps, each with its duration."],
  ["A team is about to ", ". The work breaks down as follows."],
  ["Here is a plan to ", ", with the time that every step needs."],
] as const;

const OFFICIAL_OPENING = ["To ", ", here are the steps and the times needed for each step."] as const;

const RULE_HEADINGS = [
  "Some steps must wait for others:",
  "The order is bound by these rules, and by no others:",
  "Keep to these ordering constraints:",
];

const NO_RULES = "No step has to wait for another.";

const QUESTIONS = [
  "Every step must be done, and any number can run at once. What is the shortest time in which all can be finished?",
  "With enough helpers and equipment to do steps in parallel, how soon can the whole plan be complete?",
  "Steps may overlap freely as long as the order is respected. What is the least total time from start to finish?",
  "If each step begins as soon as it is allowed to, how long does it take until the last one is over?",
];

/** Each sentence ties one step to a list of others, which come `later` or `earlier` than it. */
const RULES = [
  { others: "later", words: ["Step ", " must precede ", "."] },
  { others: "later", words: ["Step ", " has to be over before ", " can start."] },
  { others: "later", words: ["Finish step ", " before starting ", "."] },
  { others: "earlier", words: ["Step ", " must follow ", "."] },
  { others: "earlier", words: ["Step ", " cannot begin until the end of ", "."] },
  { others: "earlier", words: ["Before starting step ", ", complete ", "."] },
] as const;

function stepList(steps: readonly number[]): string {
  const numbers = steps.map((step) => step + 1);
  const last = numbers.pop();
  return numbers.length === 0 ? `step ${last}` : `steps ${numbers.join(", ")} and ${last}`;
}

export function renderLanguage(plan: Plan, random: Random): string {
  const [beforeGoal, afterGoal] = random.pick(OPENINGS);
  const { others, words } = random.pick(RULES);
  const lists = others === "later" ? followersOf(plan) : plan.steps.map(({ after }) => after);
  const rules: string[] = [];
  lists.forEach((list, step) => {
    if (list.length > 0) rules.push(`${words[0]}${step + 1}${words[1]}${stepList(list)}${words[2]}`);
  });
  return [
    `${beforeGoal}${plan.goal ?? "complete a project"}${afterGoal}`,
    ...plan.steps.map(
      ({ text, duration }, step) =>
        `Step ${step + 1}. ${text ?? `Do part ${step + 1}.`} (${durationText(duration)})`,
    ),
    "",
    rules.length === 0 ? NO_RULES : random.pick(RULE_HEADINGS),
    ...rules,
    "",
    `Question: ${random.pick(QUESTIONS)} ${random.pick(ANSWER_REQUESTS)}`,
  ].join("\n");
}

const STEP_LINE = /^Step ?(\d+) ?[.:)]/i;

/** The last is what the original benchmark's script leaves where a plan has no rule. */
const SAYS_NO_RULES = [NO_RULES, "All steps can be executed in parallel.", "[ORDERING CONSTRAINTS]"];

/** The original benchmark may say its rules again as a graph: lists, a dict or a sparse matrix. */
const GRAPH_LINE = /^(?:(?:Values|Row indices|Column indices): )?[[{].*[\]}]$/;

/** The text may hold brackets and durations of its own; the step's duration is in the last pair. */
function readStep(line: string, [prefix, name]: RegExpExecArray): NamedStep & { after: string[] } {
  const open = line.lastIndexOf("(");
  const close = line.length - (line.endsWith(".") ? 2 : 1);
  if (open < 0 || line[close] !== ")") {
    throw new InputError(`Step ${name} does not end with a duration in brackets, such as (10 minutes).`);
  }
  const duration = parseStepDuration(line.slice(open + 1, close));
  return { name: name!, text: line.slice(prefix.length, open), duration, after: [] };
}

function readGoal(line: string): string | undefined {
  const opening = [OFFICIAL_OPENING, ...OPENINGS].find(
    ([before, after]) => line.startsWith(before) && line.endsWith(after),
  );
  return opening && line.slice(opening[0].length, -opening[1].length);
}

/** A blank line, a heading, a question or a request for the answer: none of them orders steps. */
function isFraming(line: string): boolean {
  return line === "" || line.endsWith(":") || /\?|<answer>|\\boxed/.test(line);
}

/** Reads our wordings and the official ones. */
export function parseLanguage(prompt: string): Plan {
  const steps: ReturnType<typeof readStep>[] = [];
  const edges: (readonly [string, string])[][] = [];
  let goal: string | undefined;
  let isAsked = false;
  let isFree = false;
  for (const line of prompt.split(/[\r\n]+/).map((text) => text.trim())) {
    const start = STEP_LINE.exec(line);
    const rule = start ? undefined : readRule(line);
    if (start) steps.push(readStep(line, start));
    else if (rule) edges.push(rule);
    else if (steps.length === 0) goal ??= readGoal(line);
    else if (line.startsWith("Question:")) isAsked = true;
    else if (SAYS_NO_RULES.includes(line)) isFree = true;
    else if (GRAPH_LINE.test(line) && (isFree || edges.length > 0)) continue;
    else if (/\bsteps? \d/i.test(line) || !(isAsked || isFraming(line))) {
      // Passing over it would drop a constraint and give a wrong label.
      throw new InputError(`Cannot read the rule ${quote(line)}. Write it as "Step 1 must precede step 2."`);
    }
  }
  if (steps.length === 0) {
    throw new InputError('The prompt has no line such as "Step 1. Boil the water. (4 minutes)".');
  }
  if (isFree && edges.length > 0)
    throw new InputError("The prompt says that no step waits, and also gives a rule.");
  const byName = new Map(steps.map((step) => [step.name, step]));
  for (const [earlier, later] of edges.flat()) {
    const step = byName.get(later);
    if (!step) throw new InputError(`A rule names step ${later}, which the plan does not have.`);
    step.after.push(earlier);
  }
  return makePlan(steps, goal);
}
