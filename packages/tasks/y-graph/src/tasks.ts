// Carry 31415 from b3 to t3, and put the result in \boxed{}.

import { number } from "@crosstrain/answers";
import { groundTruthReader, InputError, type Range, type SettingSpec, type Task } from "@crosstrain/core";
import { A_ARMS, B_ARM, LONGEST_PATH, TRUNK, visitsOf, type Walk } from "./graph.ts";

type PathSettings = { digits: number; leadIn: Range; trunk: number };

const MOST_DIGITS = 20;

const PATH_SETTINGS: Record<keyof PathSettings, SettingSpec> = {
  digits: { type: "integer", min: 3, max: MOST_DIGITS, about: "Digits of the number that is carried." },
  leadIn: { type: "range", min: 1, max: LONGEST_PATH, about: "Vertices of the arm, before the junction." },
  trunk: { type: "integer", min: 1, max: LONGEST_PATH, about: "Vertices of the trunk, with the junction." },
};

const QUESTION = new RegExp(
  String.raw`\bCarry ([1-9]{3,${MOST_DIGITS}}) from ([a-z])([1-9]) to ${TRUNK}([1-9])\b`,
);

const boxed = (digits: readonly number[]): string => `\\boxed{${digits.join("")}}`;
const endOf = (walk: Walk): readonly number[] => visitsOf(walk).at(-1)!.digits;

function walkTask<S extends PathSettings>(
  name: string,
  allArms: string,
  armsOf: (settings: S) => string,
): Omit<Task<Walk, S>, "settings" | "levels"> {
  const id = `y-graph/${name}`;
  // A bare number would be taken for GCD's, by a trainer that does not pass the task's name.
  const readTruth = groundTruthReader({
    taskId: id,
    example: '{"carried":"67279"}',
    read: ({ carried }) =>
      typeof carried === "string" && /^[1-9]+$/.test(carried)
        ? { carried }
        : "carried must be digits from 1 to 9, in quotes",
  });
  return {
    id,
    score: (groundTruth, completion, options) =>
      number.score(readTruth(groundTruth).carried, completion, options),
    correction: (groundTruth) => `The right answer is ${readTruth(groundTruth).carried}.`,
    problemKind: id,
    ability: "composition",
    baselines: {
      unchanged: { description: "Gives the number back as it was.", write: ({ digits }) => boxed(digits) },
      stop_at_junction: {
        description: "Follows the arm, and none of the trunk.",
        write: (walk) => boxed(endOf({ ...walk, trunk: 0 })),
      },
    },
    generate(random, settings) {
      const walk = {
        digits: Array.from({ length: settings.digits }, () => random.int(1, 9)),
        arm: random.pick([...armsOf(settings)]),
        leadIn: random.within(settings.leadIn),
        trunk: settings.trunk,
      };
      const earlier = [walk, ...visitsOf(walk)].map(({ digits }) => digits.join(""));
      // Otherwise a walk that stopped early would be right.
      return earlier.indexOf(earlier.at(-1)!) < earlier.length - 1 ? undefined : walk;
    },
    capacity: (settings) =>
      9 ** settings.digits * armsOf(settings).length * (settings.leadIn[1] - settings.leadIn[0] + 1),
    canonical: ({ digits, arm, leadIn, trunk }) => `${digits.join("")} ${arm}${leadIn} ${trunk}`,
    size: ({ leadIn, trunk }) => leadIn + trunk,
    prompt: ({ digits, arm, leadIn, trunk }) =>
      `Carry ${digits.join("")} from ${arm}${leadIn} to ${TRUNK}${trunk}, and put the result in \\boxed{}.`,
    parse(prompt) {
      const [, digits, arm, leadIn, trunk] = QUESTION.exec(prompt) ?? [];
      if (!digits || !allArms.includes(arm!))
        throw new InputError(
          `The question is not of ${id}, such as "Carry 31415 from ${allArms[0]}3 to t3".`,
        );
      return { digits: Array.from(digits, Number), arm: arm!, leadIn: Number(leadIn), trunk: Number(trunk) };
    },
    groundTruth: (walk) => JSON.stringify({ carried: endOf(walk).join("") }),
    solve(walk) {
      const lines = visitsOf(walk).map(({ vertex, digits }) => `${vertex} ${digits.join("")}`);
      return { text: [...lines, boxed(endOf(walk))].join("\n") };
    },
    steps: (walk, solution) =>
      [...visitsOf(walk).map(({ vertex }) => vertex), "goal"].slice(0, solution.split("\n").length),
  };
}

export const auxiliaryTask: Task<Walk, PathSettings & { arms: number }> = {
  ...walkTask("a", A_ARMS, ({ arms }: PathSettings & { arms: number }) => A_ARMS.slice(0, arms)),
  settings: {
    ...PATH_SETTINGS,
    arms: {
      type: "integer",
      min: 1,
      max: A_ARMS.length,
      about: "Arms that lead to the junction. The paper's Y has one.",
    },
  },
  levels: {
    easy: { digits: 5, leadIn: [3, 3], trunk: 3, arms: 1 },
    hard: { digits: 5, leadIn: [1, 5], trunk: 3, arms: A_ARMS.length },
  },
};

export const targetTask: Task<Walk, PathSettings> = {
  ...walkTask("b", B_ARM, () => B_ARM),
  settings: PATH_SETTINGS,
  levels: {
    easy: { digits: 5, leadIn: [3, 3], trunk: 3 },
    hard: { digits: 7, leadIn: [6, 6], trunk: 6 },
  },
};
