import {
  type Configurable,
  extractAnswer,
  groundTruthReader,
  randomStream,
  type Random,
  type Settings,
  type Solution,
  type Task,
  type Unsolved,
} from "@crosstrain/core";
import { singleTry } from "./descent.ts";
import type { Policy, SearchFamilyParts, SearchProblem } from "./family-parts.ts";
import { readTracePrompt, tracePrompt, traceVocabulary } from "./language.ts";
import { type TraceScorer, traceScorer } from "./scorer.ts";
import type { SearchSpace } from "./search-space.ts";
import { DEFAULT_MAX_TOKENS, TRACE_SETTINGS, type TraceSettings } from "./settings.ts";
import { traceSteps } from "./steps.ts";
import { teach, type TraceLimits } from "./teacher.ts";

/** The settings of a family's trace task and trace source. */
export function traceConfiguration<Problem extends SearchProblem, State, S extends Settings>(
  parts: SearchFamilyParts<Problem, State, S>,
): Required<Configurable<S & TraceSettings>> {
  const { defaultBudget, levels } = parts;
  const defaults: TraceSettings = { budget: [defaultBudget, defaultBudget], maxTokens: DEFAULT_MAX_TOKENS };
  return {
    settings: { ...parts.settings, ...TRACE_SETTINGS },
    levels: { easy: { ...levels.easy, ...defaults }, hard: { ...levels.hard, ...defaults } },
    ladder: parts.ladder ?? [],
    checkSettings: (settings) => parts.trace?.checkSettings?.(settings) ?? parts.checkSettings?.(settings),
    vocabulary: (settings) => [
      ...new Set([...traceVocabulary(settings.budget[1]), ...parts.vocabulary(settings)]),
    ],
  };
}

export function writeTrace<Problem extends SearchProblem, State, S extends Settings>(
  parts: SearchFamilyParts<Problem, State, S>,
  problem: Problem,
  context: TraceLimits & { random: Random; space: SearchSpace<State> },
): Solution | Unsolved {
  const result = teach(context.space, context);
  return "text" in result ? result : (parts.trace?.retry?.(problem, result, context) ?? result);
}

/** What the two views have in common. They differ in how a baseline's one descent is written. */
function sharedByViews<Problem extends SearchProblem, State, S extends Settings>(
  parts: SearchFamilyParts<Problem, State, S>,
  write: (policy: Policy<State>) => string,
): Pick<
  Task<Problem, S>,
  "problemKind" | "ability" | "truthIsProblem" | "capacity" | "canonical" | "levelOf" | "size" | "baselines"
> {
  const baselines = Object.entries(parts.baselines).map(
    ([name, { description, policy }]) =>
      [
        name,
        { description, write: (problem: Problem, random: Random) => write(policy(problem, random)) },
      ] as const,
  );
  return {
    problemKind: parts.name,
    ability: parts.ability,
    truthIsProblem: true,
    capacity: parts.capacity,
    canonical: (problem) => parts.canonical(parts.startOf(problem)),
    levelOf: parts.levelOf,
    size: parts.size,
    baselines: Object.fromEntries(baselines),
  };
}

export function traceTask<Problem extends SearchProblem, State, S extends Settings>(
  parts: SearchFamilyParts<Problem, State, S>,
): Task<Problem, S & TraceSettings> & TraceScorer {
  const { truth, defaultBudget } = parts;
  const prompt = (problem: Problem): string => {
    const { goal, state } = parts.startOf(problem);
    return tracePrompt(goal, problem.budget ?? defaultBudget, state);
  };
  return {
    ...traceScorer({
      taskId: `${parts.name}/trace`,
      example: JSON.stringify({ ...truth.example, budget: defaultBudget }),
      read(json) {
        const problem = truth.read(json);
        return typeof problem === "string" ? problem : parts.rules(problem);
      },
    }),
    ...sharedByViews(parts, ({ space, choose }) => singleTry(space, choose)),
    ...traceConfiguration(parts),
    prompt,
    groundTruth: (problem) =>
      JSON.stringify(Object.assign(truth.write(problem), { budget: problem.budget ?? defaultBudget })),
    steps: (problem, solution) => traceSteps(`${prompt(problem)} ${solution}`, parts.stepKinds),

    generate(random, settings) {
      const problem = parts.generate(random, settings);
      if (!problem || parts.trace?.fits?.(problem, settings) === false) return undefined;
      // The budget is drawn last, so that both views draw the same problem.
      return Object.assign(problem, { budget: random.within(settings.budget) });
    },

    parse(text) {
      const posed = readTracePrompt(text);
      return Object.assign(parts.problemAt(posed), { budget: posed.budget });
    },

    solve(problem, random, settings) {
      const space = parts.space(problem, random, settings);
      const budget = problem.budget ?? defaultBudget;
      return writeTrace(parts, problem, { budget, maxTokens: settings.maxTokens, random, space });
    },
  };
}

export function answerTask<Problem extends SearchProblem, State, S extends Settings>(
  parts: SearchFamilyParts<Problem, State, S>,
): Task<Problem, S> {
  const { truth, answer } = parts;
  const id = `${parts.name}/answer`;
  const truthOf = groundTruthReader({
    taskId: id,
    example: JSON.stringify(truth.example),
    read(json) {
      const problem = truth.read(json);
      return typeof problem === "string" ? problem : { problem, score: answer.scorer(problem) };
    },
  });
  return {
    id,
    ...sharedByViews(parts, answer.guess),
    settings: parts.settings,
    levels: parts.levels,
    ladder: parts.ladder,
    checkSettings: parts.checkSettings,
    generate: parts.generate,
    groundTruth: (problem) => JSON.stringify(truth.write(problem)),
    score: (groundTruth, completion, options) => truthOf(groundTruth).score(completion, options),
    correction(groundTruth, completion, options) {
      const { problem } = truthOf(groundTruth);
      const solution = answer.solve(problem, randomStream(0, id)(0), parts.levels.hard);
      const right = "text" in solution && extractAnswer(solution.text, {});
      const sentences = [
        answer.fault?.(problem, completion, options),
        right && "text" in right && `One right answer is ${right.text}.`,
      ];
      return sentences.filter(Boolean).join(" ") || undefined;
    },
    prompt: answer.prompt,
    parse: answer.parse,
    solve: answer.solve,
    steps: answer.steps,
  };
}
