/** Tests of the parts of a search, each made from the teacher's trace. They need no RL, and move long before accuracy. */
import type { TraceScorer } from "./scorer.ts";

/** Recovery, and then the joints of a backtrack in their order. At a joint, the model has read the teacher's trace so far. */
export const PROBE_MEANINGS = {
  recovery: "Solves the problem when it goes on from the teacher's trace, cut at the first dead end.",
  "evaluate a step": "Writes the state that a step leads to, before any backtrack.",
  "declare the dead end": "Writes [RES] INVALID after a dead end.",
  backtrack: "Writes [BACKTRACK] after that.",
  "count the budget": "Writes the budget that is left.",
  climb: "Backtracks again from a state whose moves have all been tried.",
  stay: "Stops backtracking at a state that still has a move to try.",
  "restore the state": "Writes the goal and the state that it has come back to.",
  "take the next move": "Makes the move that the teacher tries next from that state.",
  "evaluate again": "Writes the state that a step leads to, after a backtrack.",
  "end cleanly": "Writes [RES] VALID [END] at the goal.",
} as const;

export type ProbeName = keyof typeof PROBE_MEANINGS;

export interface Probe {
  text: string;
  /** `continue` asks for the rest of the text. `predict` asks for the likeliest word in place of each word. */
  mode: "predict" | "continue";
  /** What `text` is solving, and the part of the solution that it ends with. */
  attempt?: { task: string; groundTruth: string; written: string };
  judge(reply: string): { name: ProbeName; right: boolean }[];
}

/** The words from `start` up to `end`, all of which the model must predict. */
interface Joint {
  name: ProbeName;
  start: number;
  end: number;
}

const wordsOf = (text: string): string[] => text.trim().split(/\s+/);

function jointsOf(words: readonly string[]): Joint[] {
  const places = words.flatMap((word, place) => (word.startsWith("[") ? [place] : []));
  const markers = places.map((place) => words[place]);
  const firstBacktrack = words.indexOf("[BACKTRACK]");
  return places.flatMap((place, index): Joint[] => {
    const next = places[index + 1] ?? words.length;
    const joint = (name: ProbeName, start: number, end: number): Joint[] => [{ name, start, end }];
    switch (`${markers[index - 1]} ${markers[index]}`) {
      case "[STEP] [EVAL]":
        // A state that runs on is wrong too, but what follows a leaf is a joint of its own.
        return joint(
          place < firstBacktrack ? "evaluate a step" : "evaluate again",
          place + 1,
          next + Number(markers[index + 1] === "[STATE]"),
        );
      case "[EVAL] [RES]":
        return markers[index + 1] === "[END]"
          ? joint("end cleanly", place, next + 1)
          : joint("declare the dead end", place, next);
      case "[RES] [BACKTRACK]":
        return joint("backtrack", place, next);
      case "[BACKTRACK] [BUDGET]":
        return joint("count the budget", place, next);
      case "[BUDGET] [BACKTRACK]":
        return joint("climb", place, next);
      case "[BUDGET] [GOAL]": {
        const step = places[index + 2]!;
        return [
          ...joint("stay", place, place + 1),
          ...joint("restore the state", place + 1, step + 1),
          ...joint("take the next move", step + 1, places[index + 3]!),
        ];
      }
      default:
        return [];
    }
  });
}

/** A problem whose teacher meets no dead end has none. */
export function searchProbes(
  task: TraceScorer,
  { prompt, groundTruth, solution }: { prompt: string; groundTruth: string; solution: string },
): Probe[] {
  const deadEnd = task.searchTree(groundTruth, solution).nodes.find(({ outcome }) => outcome === "dead");
  if (!deadEnd) return [];
  const cut = solution.slice(0, deadEnd.end);
  const words = wordsOf(`${prompt} ${solution}`);
  return [
    {
      text: wordsOf(`${prompt} ${cut}`).join(" "),
      mode: "continue",
      attempt: { task: task.id, groundTruth, written: cut },
      judge: (reply) => [
        { name: "recovery", right: task.score(groundTruth, `${cut} ${reply}`, {}).acc === 1 },
      ],
    },
    {
      text: words.join(" "),
      mode: "predict",
      judge(reply) {
        const guesses = wordsOf(reply);
        return jointsOf(words).map(({ name, start, end }) => ({
          name,
          right: words.slice(start, end).every((word, offset) => word === guesses[start + offset]),
        }));
      },
    },
  ];
}
