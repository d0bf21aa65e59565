/** Which evaluation of a log a name stands for, and its unit and direction. */
import { InputError } from "@crosstrain/core";
import type { EvaluationPlan } from "@crosstrain/results";
import { listed } from "./log.ts";
import type { LoggedEvaluation } from "./read-run.ts";

const LOWER_IS_BETTER =
  /(?<![a-z])(?:loss|perplexity|ppl|nll|bpb|bits.?per.?byte|wer|cer|rmse|mse|mae)(?![a-z])/i;
export const NAMES_SHOWN = 20;

/** By its name, or as `TASK:METRIC`. `lack` begins the message where there is none. */
export function findEvaluation(
  evaluations: LoggedEvaluation[],
  asked: string,
  lack: string,
): LoggedEvaluation {
  const wanted = asked.normalize();
  const found = evaluations.find(({ name, metric }) => wanted === name || wanted === `${name}:${metric}`);
  if (found) return found;
  const names = evaluations.map(({ name }) => name);
  throw new InputError(`${lack} Choose from: ${listed(names, NAMES_SHOWN)}.`);
}

/** `isShare` says that all its values lie from 0 to 1. `guess` is the better way, where nothing but a guess gives it. */
export function planOfLogged(
  { name, metric, minimize: told }: LoggedEvaluation,
  isShare: boolean,
): { plan: EvaluationPlan; guess?: "Lower" | "Higher" } {
  // lm-eval logs a log-likelihood for each problem under the name of its perplexity, so a log's names are no guide.
  const minimize = told ?? (metric === undefined && LOWER_IS_BETTER.test(name));
  const isAccuracy = isShare && !minimize;
  return {
    plan: {
      name,
      description: metric && `${metric} on ${name.replace(`:${metric}`, "")}.`,
      metric: isAccuracy ? undefined : { kind: "score", name: metric, minimize },
    },
    guess: told !== undefined || isAccuracy ? undefined : minimize ? "Lower" : "Higher",
  };
}
