/**
 * Arms count down to the junction, and the trunk counts up from it. Each vertex changes a number in its own fixed way.
 *
 *   a3 → a2 → a1 ↘
 *                 t1 → t2 → t3
 *   b3 → b2 → b1 ↗
 */
import { randomStream } from "@crosstrain/core";

export const TRUNK = "t";
export const B_ARM = "b";
export const A_ARMS = "acdefghijklmnopqrsuvwxyz";
/** A vertex is a letter and one digit. */
export const LONGEST_PATH = 9;

export interface Walk {
  /** From 1 to 9 each, so that no change gives a leading zero. */
  digits: readonly number[];
  arm: string;
  /** Vertices before the junction, and from it on. */
  leadIn: number;
  trunk: number;
}

type Operation = (digits: readonly number[]) => number[];

const rotated =
  (places: number): Operation =>
  (digits) => [...digits.slice(places), ...digits.slice(0, places)];
const raised =
  (amount: number): Operation =>
  (digits) =>
    digits.map((digit) => ((digit + amount - 1) % 9) + 1);
const pairsSwapped: Operation = (digits) => digits.map((digit, place) => digits[place ^ 1] ?? digit);
const reversed: Operation = (digits) => digits.map((_, place) => digits[digits.length - 1 - place]!);

const OPERATIONS = [
  rotated(1),
  rotated(2),
  rotated(-1),
  reversed,
  pairsSwapped,
  raised(1),
  raised(4),
  raised(6),
];

/** No operation comes twice in eight vertices of a path, so that none simply undoes the one before it. */
const PATHS = new Map(
  Array.from(TRUNK + B_ARM + A_ARMS, (letter) => [
    letter,
    randomStream(0, `y-graph/${letter}`)(0).shuffle([...OPERATIONS]),
  ]),
);

export interface Visit {
  vertex: string;
  digits: readonly number[];
}

export function visitsOf({ digits, arm, leadIn, trunk }: Walk): Visit[] {
  const path: [string, number][] = [
    ...Array.from({ length: leadIn }, (_, step): [string, number] => [arm, leadIn - step]),
    ...Array.from({ length: trunk }, (_, step): [string, number] => [TRUNK, step + 1]),
  ];
  let carried = digits;
  return path.map(([letter, place]) => {
    carried = PATHS.get(letter)![(place - 1) % OPERATIONS.length]!(carried);
    return { vertex: `${letter}${place}`, digits: carried };
  });
}
