import { type CorpusSource, problemId, type Settings } from "@crosstrain/core";
import { descend } from "./descent.ts";
import type { SearchFamilyParts, SearchProblem, Start } from "./family-parts.ts";
import { traceConfiguration, writeTrace } from "./family-tasks.ts";
import { readOpening, readPosed, SOLVED, tracePrompt } from "./language.ts";
import { checkTrace } from "./scorer.ts";
import type { SearchRules } from "./search-space.ts";
import { SNIPPET_SETTINGS, type SnippetSettings, type TraceSettings } from "./settings.ts";
import { checkSnippet, writeSnippet } from "./snippet.ts";
import { traceSteps } from "./steps.ts";

/** A family's pretraining texts: whole searches, and single descents that show no search. */
export function corpusSources<Problem extends SearchProblem, State, S extends Settings>(
  parts: SearchFamilyParts<Problem, State, S>,
): { traceSource: CorpusSource<S & TraceSettings>; snippetSource: CorpusSource<S & SnippetSettings> } {
  const configuration = traceConfiguration(parts);
  const { easy, hard } = configuration.levels;
  const steps = (text: string): string[] => traceSteps(text, parts.stepKinds);
  const idsAt = (start: Start): string[] => [problemId(parts.name, parts.canonical(start))];
  const rulesAt = parts.rulesAt ?? ((start): SearchRules<unknown> => parts.rules(parts.problemAt(start)));

  const traceSource: CorpusSource<S & TraceSettings> = {
    id: `${parts.name}/trace`,
    ...configuration,
    steps,

    draw(random, settings, isWanted = () => true) {
      const problem = parts.generate(random, settings);
      if (!problem) return undefined;
      const budget = random.within(settings.budget);
      const space = parts.space(problem, random, settings);
      const start = { goal: space.goal, state: space.show(space.root) };
      const ids = idsAt(start);
      if (!ids.every(isWanted)) return undefined;
      const solution = writeTrace(parts, problem, { budget, maxTokens: settings.maxTokens, random, space });
      if ("unsolved" in solution) return undefined;
      const text = `${tracePrompt(start.goal, budget, start.state)} ${solution.text}`;
      if (parts.trace?.mayTrainOn?.(text, problem) === false) return undefined;
      return { text, ids, shortened: solution.shortened };
    },

    check(text) {
      const posed = readPosed(text);
      const rules = rulesAt(posed);
      checkTrace({ rules, budget: posed.budget }, text);
      return idsAt({ goal: rules.goal, state: rules.show(rules.root) });
    },
  };

  const snippetSource: CorpusSource<S & SnippetSettings> = {
    id: `${parts.name}/snippet`,
    ...configuration,
    settings: { ...parts.settings, ...SNIPPET_SETTINGS },
    levels: { easy: { ...easy, headerShare: 0 }, hard: { ...hard, headerShare: 0 } },
    steps,

    draw(random, settings, isWanted = () => true) {
      const problem = parts.generate(random, settings);
      if (!problem) return undefined;
      const space = parts.space(problem, random, settings);
      const { goal } = space;
      const ids = idsAt({ goal, state: space.show(space.root) });
      if (!ids.every(isWanted)) return undefined;
      // Any of the teacher's moves: a snippet shows how to evaluate, but not how to choose.
      const descent = descend(space, (state) => random.pick(space.moves(state)));
      const header = random.chance(settings.headerShare)
        ? { goal, budget: random.within(settings.budget) }
        : undefined;
      const text = writeSnippet(space, descent, { header, maxTokens: settings.maxTokens });
      return text === undefined ? undefined : { text, ids };
    },

    check(text) {
      const opening = readOpening(text);
      const start = { goal: opening.header?.goal ?? SOLVED, state: opening.state };
      checkSnippet(rulesAt(start), text, opening);
      return idsAt(start);
    },
    ...parts.snippet,
  };
  return { traceSource, snippetSource };
}
