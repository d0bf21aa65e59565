import {
  hashHex,
  idOf,
  InputError,
  LEVELS,
  problemRow,
  type Random,
  randomStream,
  splitOf,
  type Task,
  type Verdict,
} from "@crosstrain/core";
import { isTraceScorer } from "@crosstrain/dfs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { REASON_MEANINGS } from "./tasks.ts";
import { score } from "./score.ts";
import { CORPUS_SOURCES, TASKS } from "./tasks.ts";

const SEARCHES = [
  "matching",
  "maze",
  "parity",
  "colouring",
  "subset-sum",
  "interleaving",
  "pairing",
  "exact-cover",
  "notations",
  "futoshiki",
];

const seeds = fc.nat();

function check<T extends [unknown, ...unknown[]]>(property: fc.IProperty<T>, numRuns = 40): void {
  fc.assert(property, { seed: 1, numRuns });
}

function firstHit<T>(seed: number, name: string, draw: (random: Random) => T | undefined): [T, Random] {
  const stream = randomStream(seed, name);
  for (let index = 0; index < 200; index++) {
    const random = stream(index);
    const hit = draw(random);
    if (hit !== undefined) return [hit, random];
  }
  throw new Error(`${name} missed 200 times in a row.`);
}

function example(task: Task, level: (typeof LEVELS)[number], seed: number) {
  const settings = task.levels[level];
  const [problem, random] = firstHit(seed, task.problemKind, (each) => task.generate(each, settings));
  const split = splitOf(idOf(task, problem));
  const made = problemRow(task, problem, { random, settings, split, index: 0, level });
  if ("unsolved" in made) throw new Error(`A generated problem is ${made.unsolved}.`);
  const { row } = made;
  const truth = row.reward_model.ground_truth;
  return { problem, random, row, truth, prompt: row.prompt[0]!.content, solution: row.solution };
}

function falsifyEvaluation(trace: string, random: Random): string {
  const { index, 0: word } = random.pick([...trace.matchAll(/(?<=\[EVAL\] )\S+/g)]);
  const other = /^\d/.test(word) ? Number(word) + 1 : word === "T" ? "F" : "T";
  return trace.slice(0, index) + other + trace.slice(index + word.length);
}

/** The same completion, but for one thing that makes it wrong. */
function corrupt(task: Task, { solution, truth, random }: ReturnType<typeof example>): string {
  if (isTraceScorer(task)) return falsifyEvaluation(solution, random);
  // Another value could be another solution, but no answer may repeat its last item.
  if (SEARCHES.includes(task.problemKind)) return solution.replace(/([^,>]+)(?=<\/answer>)/, "$1, $1");
  if (task.id === "sat/answer") {
    const clause = random.pick<number[]>(JSON.parse(truth).clauses);
    return clause.reduce(
      (text, literal) =>
        text.replace(new RegExp(`(?<=v${Math.abs(literal)}=)[TF]`, "g"), literal > 0 ? "F" : "T"),
      solution,
    );
  }
  const marker = Math.max(solution.lastIndexOf("<answer>"), solution.lastIndexOf("\\boxed"));
  return solution.slice(0, marker) + solution.slice(marker).replace(/\d+/, "$&7");
}

/** Each parser's own words, so that fuzzing gets past its first character. */
const PIECES = String.raw`
  <answer> </answer> <think> </think> \boxed{ { } \text{ \frac \frac{1}{0} \times \cdot \div \left( \right) \, $ ** ( ) [ ]
  + - * / = ^ . , : ; ! | & % \ 0 1 2 6 13 19 83 1e9 1,000 ½ − × one hundred half and or of a is answer
  min h hours days months PT1H 1:20 v1 !v2 v_{3} v99999999999999999999 T F true ¬ __proto__ constructor 😀
  [STEP] [EVAL] [STATE] [BACKTRACK] [RES] [GOAL] [BUDGET] [END] VALID INVALID`
  .trim()
  .split(/\s+/)
  .concat(" ", "\n", "\0", "\ud800", "9".repeat(400));
const soup = fc
  .array(fc.tuple(fc.constantFrom(...PIECES), fc.constantFrom("", " ")), { maxLength: 12 })
  .map((pieces) => pieces.flat().join(""));
const noise = fc.oneof({ arbitrary: soup, weight: 4 }, fc.string({ unit: "binary" }));
const modes = fc.record({ strict: fc.boolean(), lenient: fc.boolean() });

function expectWellFormed(verdict: Verdict, completion: string): void {
  const { score: reward, acc, reason, at } = verdict;
  const isSound =
    Object.keys(verdict).join() === "score,acc,reason,at" &&
    (acc === 0 ? reward === 0 : acc === 1 && (reward === 1 || reward === 1.1)) &&
    Object.hasOwn(REASON_MEANINGS, reason) &&
    Number.isInteger(at) &&
    at >= 0 &&
    at <= completion.length;
  if (!isSound) expect.fail(`Ill-formed verdict: ${JSON.stringify(verdict)}`);
}

it("lists the paper's eight tasks, the Y-graph's two, and two views of each further search", () => {
  const views = SEARCHES.flatMap((name) => [`${name}/trace`, `${name}/answer`]);
  expect(TASKS.map((task) => task.id).sort()).toEqual(
    [
      ...views,
      "asynchow/graph",
      "asynchow/nl",
      "countdown/answer",
      "countdown/trace",
      "omega/comp",
      "omega/gcd",
      "sat/answer",
      "sat/trace",
      "y-graph/a",
      "y-graph/b",
    ].sort(),
  );
});

describe.each(TASKS.map((task) => [task.id, task] as const))("%s", (id, task) => {
  describe.each(LEVELS)("%s", (level) => {
    const forExamples = (law: (made: ReturnType<typeof example>, seed: number) => void) => () =>
      check(fc.property(seeds, (seed) => void law(example(task, level, seed), seed)));

    it(
      "gives the same row for the same seed",
      forExamples(({ row }, seed) => expect(example(task, level, seed).row).toEqual(row)),
    );

    it(
      "gives its solution full marks, in every mode",
      forExamples(({ truth, solution }) => {
        for (const options of [{}, { strict: true }, { lenient: true }]) {
          const verdict = { score: isTraceScorer(task) ? 1.1 : 1, acc: 1, reason: "correct" };
          expect(score(id, truth, solution, options)).toMatchObject(verdict);
        }
      }),
    );

    it(
      "gives nothing to a corrupted solution",
      forExamples((made) => expect(score(id, made.truth, corrupt(task, made)).score).toBe(0)),
    );

    it(
      "gives nothing to its prompt",
      forExamples(({ truth, prompt }) => {
        for (const lenient of [false, true]) expect(score(id, truth, prompt, { lenient }).score).toBe(0);
      }),
    );

    it(
      "reads its prompt back to the same problem and level",
      forExamples(({ row, truth, prompt }) => {
        const parsed = task.parse(prompt);
        expect([idOf(task, parsed), task.groundTruth(parsed)]).toEqual([row.extra_info.id, truth]);
        expect([task.size(parsed), task.levelOf?.(parsed) ?? level]).toEqual([row.extra_info.size, level]);
      }),
    );

    it(
      "has steps for the advisor, and baselines that get a verdict",
      forExamples(({ problem, truth, solution, random }) => {
        expect(task.steps!(problem, solution).length).toBeGreaterThan(
          Number(task.id !== "subset-sum/answer"),
        );
        expect(Object.keys(task.baselines!)).not.toEqual([]);
        for (const baseline of Object.values(task.baselines!)) {
          expect(baseline.description).toMatch(/^[A-Z].*\.$/);
          const completion = baseline.write(problem, random);
          expectWellFormed(score(id, truth, completion), completion);
        }
      }),
    );

    it("accepts its own settings", () => expect(task.checkSettings?.(task.levels[level])).toBeUndefined());
  });

  describe("fuzzed", () => {
    const examples = () =>
      fc.constantFrom(...LEVELS.flatMap((level) => [1, 2, 3].map((seed) => example(task, level, seed))));
    const splice = (text: string, at: number, cut: number, insert: string) =>
      text.slice(0, at % (text.length + 1)) + insert + text.slice((at % (text.length + 1)) + cut);

    it("gives any text a verdict", () => {
      const law = fc.property(
        examples(),
        noise,
        fc.nat(),
        fc.nat(4),
        modes,
        (made, text, at, cut, options) => {
          const { truth, solution } = made;
          const nearEnd = Math.max(0, solution.length - (at % 30));
          const completions = [text, `<answer>${text}</answer>`, `\\boxed{${text}}`];
          for (const completion of [
            ...completions,
            splice(solution, at, cut, text),
            splice(solution, nearEnd, cut, text),
          ]) {
            expectWellFormed(score(id, truth, completion, options), completion);
          }
        },
      );
      check(law, SEARCHES.includes(task.problemKind) ? 200 : 800);
    });

    it("reads a damaged prompt or ground truth, or throws InputError", () => {
      const law = fc.property(
        examples(),
        noise,
        fc.nat(),
        fc.nat(4),
        ({ prompt, truth, solution }, text, at, cut) => {
          const uses = [
            () => task.parse(splice(prompt, at, cut, text)),
            () => score(id, splice(truth, at, cut, text), solution),
          ];
          for (const use of uses) {
            try {
              use();
            } catch (error) {
              if (!(error instanceof InputError)) throw error;
            }
          }
        },
      );
      check(law, 300);
    });

    it.each(["", "null", "[]", "{}", "eighty"])("throws for the ground truth %j", (truth) => {
      expect(() => score(id, truth, "")).toThrow(InputError);
    });
  });
});

describe.each(CORPUS_SOURCES.map((source) => [source.id, source] as const))(
  "corpus source %s",
  (id, source) => {
    it.each(LEVELS)("%s documents repeat, replay, and keep to the vocabulary", (level) => {
      const settings = source.levels[level];
      const vocabulary = new Set(source.vocabulary!(settings));
      const draw = (seed: number) => firstHit(seed, id, (random) => source.draw(random, settings));
      check(
        fc.property(seeds, (seed) => {
          const [document, random] = draw(seed);
          expect(draw(seed)[0]).toEqual(document);
          expect(source.check(document.text)).toEqual(document.ids);
          expect(document.text.split(" ").filter((word) => !vocabulary.has(word))).toEqual([]);
          expect(() => source.check(falsifyEvaluation(document.text, random))).toThrow(InputError);
        }),
      );
    });
  },
);

// Users rebuild their datasets from a recipe and a seed, so a change here must be deliberate (`vitest -u`).
it("generates what it always has", () => {
  const digest = (make: (seed: number) => unknown) =>
    hashHex(JSON.stringify(Array.from({ length: 50 }, (_, seed) => make(seed))));
  const digests = LEVELS.flatMap((level) => [
    ...TASKS.map((task) => `task ${task.id} ${level} ${digest((seed) => example(task, level, seed).row)}`),
    ...CORPUS_SOURCES.map((source) => {
      const draw = (random: Random) => source.draw(random, source.levels[level])?.text;
      return `source ${source.id} ${level} ${digest((seed) => firstHit(seed, source.id, draw)[0])}`;
    }),
  ]);
  expect(digests.sort()).toMatchSnapshot();
});
