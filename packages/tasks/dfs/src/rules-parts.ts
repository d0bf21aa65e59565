import {
  InputError,
  type Level,
  quote,
  type Random,
  type Range,
  type Settings,
  type SettingSpec,
} from "@crosstrain/core";
import type { Baseline, SearchFamilyParts } from "./family-parts.ts";
import type { SearchFamilyRules } from "./family-rules.ts";
import { checkTruthGoal, DEAD, isTruthLeaf, SOLVED } from "./language.ts";
import { answerViewOf, type StateProblem } from "./rules-answer.ts";
import { type Position, RulesSpace } from "./rules-space.ts";
import {
  OWN_SPELLING,
  respell,
  sharedVocabulary,
  SPELLING_SETTINGS,
  type SpellingSettings,
  spellingOf,
} from "./spelling.ts";
import { teach } from "./teacher.ts";

const DEFAULT_BUDGET = 12;
const MAX_BACKTRACKS = 1000;

/** Added to the settings of every family that is given by its rules. The spelling's need `sharesSpelling`. */
export type SearchSettings = { backtracks: Range; climbs: Range } & SpellingSettings;

const BACKTRACKS: SettingSpec = {
  type: "range",
  min: 0,
  max: MAX_BACKTRACKS,
  about: "How many backtracks the teacher's search takes, where no limit shortens it.",
};

const CLIMBS: SettingSpec = {
  ...BACKTRACKS,
  about: "How many of them leave a state whose moves have all failed.",
};

const isWithin = (count: number, [least, most]: Range): boolean => count >= least && count <= most;

/** All that follows from a family's rules. */
export function partsOf<State, S extends Settings>(
  rules: SearchFamilyRules<State, S>,
): SearchFamilyParts<StateProblem, Position<State>, S & SearchSettings> {
  type Parts = SearchFamilyParts<StateProblem, Position<State>, S & SearchSettings>;
  const { name, sharesSpelling } = rules;
  const anyRules = rules as SearchFamilyRules<State, Settings>;
  const settingsAt = (level: Level): S & SearchSettings =>
    ({
      ...rules.levels[level],
      backtracks: rules.backtracks?.[level] ?? [0, DEFAULT_BUDGET],
      climbs: [0, MAX_BACKTRACKS],
      ...(sharesSpelling && OWN_SPELLING),
    }) as S & SearchSettings;

  // A row's prompt, solution and size each need the space. It counts the solver's work, so `space` makes its own.
  let last: RulesSpace<State> | undefined;
  const spaceOf = ({ state }: StateProblem): RulesSpace<State> => {
    if (last?.root.text !== state) last = RulesSpace.of(anyRules, state);
    return last;
  };
  const baseline = (
    description: string,
    pick: (count: number, random: Random) => number,
  ): Baseline<StateProblem, Position<State>> => ({
    description: `${description}, and never backtracks.`,
    policy: (problem, random) => ({
      space: spaceOf(problem),
      choose: ({ moves }) => pick(moves.length, random),
    }),
  });

  return {
    name,
    ability: rules.ability ?? "logic",
    defaultBudget: DEFAULT_BUDGET,
    settings: {
      ...rules.settings,
      backtracks: BACKTRACKS,
      climbs: CLIMBS,
      ...(sharesSpelling && SPELLING_SETTINGS),
    } as Parts["settings"],
    levels: { easy: settingsAt("easy"), hard: settingsAt("hard") },
    ladder: rules.ladder,
    checkSettings: rules.checkSettings,

    generate(random, settings) {
      const state = rules.draw(random, settings);
      if (state === undefined) return undefined;
      const space = new RulesSpace(anyRules, state);
      const effort = space.effortFrom(space.root, settings.backtracks[1]);
      if (space.gaveUp) {
        const shown = quote(space.show(space.root));
        throw new InputError(
          `The search of ${name} from ${shown} does not end. Every move must bring the end nearer.`,
        );
      }
      if (
        !effort ||
        !isWithin(effort.backtracks, settings.backtracks) ||
        !isWithin(effort.climbs, settings.climbs)
      )
        return undefined;
      const text = space.show(space.root);
      return { state: sharesSpelling ? respell(text, random, settings) : text };
    },

    vocabulary(settings) {
      const own = rules.vocabulary(settings);
      return [SOLVED, DEAD, ...own, ...(sharesSpelling ? sharedVocabulary(own, settings) : [])];
    },

    size: (problem) => rules.size?.(spaceOf(problem).root.state!) ?? problem.state.split(" ").length,
    startOf: ({ state }) => ({ goal: SOLVED, state }),
    canonical: ({ state }) => (sharesSpelling ? spellingOf(state).toOwn(state) : state),

    problemAt({ goal, state }) {
      checkTruthGoal(goal, `a ${name} problem`);
      spaceOf({ state });
      return { state };
    },

    // The family's name is the key, so that no other family's verifier takes this ground truth.
    truth: {
      example: { [name]: rules.example },
      write: ({ state }) => ({ [name]: state }),
      read(json) {
        const space = RulesSpace.read(anyRules, json[name]);
        if (typeof space === "string") return space;
        last = space;
        return { state: space.show(space.root) };
      },
    },

    space: ({ state }) => RulesSpace.of(anyRules, state),
    rules: spaceOf,
    stepKinds: { stepLabel: () => `step:${name}`, isLeaf: isTruthLeaf },
    baselines: {
      random_choices: baseline("Makes random moves", (count, random) => random.int(0, count - 1)),
      first_move: baseline("Always makes the move that the teacher tries first", () => 0),
      last_move: baseline("Always makes the move that the teacher tries last", (count) => count - 1),
    },
    answer: answerViewOf(anyRules),
    trace: {
      fits: ({ state }, { maxTokens }) =>
        "text" in teach(RulesSpace.of(anyRules, state), { budget: 0, maxTokens }),
      retry: (_, failure, { space }) =>
        (space as RulesSpace<State>).gaveUp ? { unsolved: "too_large" } : failure,
    },
  };
}
