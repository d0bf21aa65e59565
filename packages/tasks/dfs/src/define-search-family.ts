import type { CorpusSource, Family, Settings, Task } from "@crosstrain/core";
import type { SearchFamilyParts, SearchProblem } from "./family-parts.ts";
import type { SearchFamilyRules } from "./family-rules.ts";
import { corpusSources } from "./family-sources.ts";
import { answerTask, traceTask } from "./family-tasks.ts";
import type { StateProblem } from "./rules-answer.ts";
import { partsOf, type SearchSettings } from "./rules-parts.ts";
import type { TraceScorer } from "./scorer.ts";
import type { SnippetSettings, TraceSettings } from "./settings.ts";

export interface SearchFamily<Problem = StateProblem, S extends Settings = Settings> extends Family {
  readonly tasks: readonly [trace: Task<Problem, S & TraceSettings> & TraceScorer, answer: Task<Problem, S>];
  readonly sources: readonly [
    trace: CorpusSource<S & TraceSettings>,
    snippet: CorpusSource<S & SnippetSettings>,
  ];
}

function familyOf<Problem extends SearchProblem, State, S extends Settings>(
  parts: SearchFamilyParts<Problem, State, S>,
): SearchFamily<Problem, S> {
  const { traceSource, snippetSource } = corpusSources(parts);
  return {
    name: parts.name,
    importer: { withBudget: (problem, budget) => ({ ...(problem as Problem), budget }) },
    tasks: [traceTask(parts), answerTask(parts)],
    sources: [traceSource, snippetSource],
  };
}

/**
 * Makes the tasks `NAME/trace` and `NAME/answer` and the corpus sources `NAME/trace` and `NAME/snippet`, with
 * their teacher, verifier, search tree and baselines.
 */
export function defineSearchFamily<State, S extends Settings>(
  rules: SearchFamilyRules<State, S>,
): SearchFamily<StateProblem, S & SearchSettings>;
export function defineSearchFamily<Problem extends SearchProblem, State, S extends Settings>(
  parts: SearchFamilyParts<Problem, State, S>,
): SearchFamily<Problem, S>;
export function defineSearchFamily<Problem extends SearchProblem, State, S extends Settings>(
  definition: SearchFamilyRules<State, S> | SearchFamilyParts<Problem, State, S>,
): Family {
  return "space" in definition ? familyOf(definition) : familyOf(partsOf(definition));
}
