import type { CorpusSource } from "./corpus.ts";
import { InputError } from "./errors.ts";
import { FirstSeen } from "./first-seen.ts";
import { difficultyOf } from "./ladder.ts";
import { type Random, randomStream } from "./random.ts";
import { type CorpusRow, idOf, type ProblemRow, problemRow } from "./rows.ts";
import type { RowLevel, Settings } from "./settings.ts";
import { type Split, splitOf } from "./split.ts";
import type { Task } from "./task.ts";

export const problemKey = (task: string, id: string): string => `${task} ${id}`;

export interface MadeRow {
  row: ProblemRow | CorpusRow;
  shortened?: boolean;
}

/** What the parts of one split share, so that its rules hold across them. */
export interface SplitState {
  seed: number;
  split: Split;
  rows: number;
  excluded: ReadonlySet<string>;
  seen: FirstSeen;
  answerCounts: Map<string, number>;
}

export function splitState(
  seed: number,
  split: Split,
  rows: number,
  excluded: ReadonlySet<string> = new Set(),
): SplitState {
  return {
    seed,
    split,
    rows,
    excluded: split === "test" ? new Set() : excluded,
    seen: new FirstSeen(),
    answerCounts: new Map(),
  };
}

interface Request {
  level: RowLevel;
  settings: Settings;
  rows: number;
  /** What asks for these rows, to begin a message with. */
  origin: string;
}

const WINDOW = 100_000;
/** Far more than a healthy generator needs, even for a split that takes one problem in twenty. */
const MAX_TRIES_PER_ROW = 2000;
const SPARE_TRIES = 5_000_000;

/** A try that failed for another cause than a problem that is taken, or is another split's. */
interface Miss {
  fault: string;
}

const NOT_GENERATED: Miss = { fault: "the generator found next to no problem that meets the settings" };

function tooFew({ rows, origin }: Request, cause: string): InputError {
  return new InputError(
    `${origin} asks for ${rows} distinct rows, but ${cause}. Ask for fewer, or widen the settings.`,
  );
}

/**
 * Tries successive random streams until enough rows are made. New rows only get rarer, so once the recent rate
 * cannot deliver the rest, the space has run out.
 */
function* drawRows(
  request: Request,
  stream: (index: number) => Random,
  attempt: (random: Random) => MadeRow | Miss | undefined,
  maxMisses = Infinity,
): Generator<MadeRow> {
  const { rows } = request;
  const faults = new Map<string, number>();
  const giveUp = (tries: number, made: number): InputError => {
    const fault =
      (faults.get(NOT_GENERATED.fault) ?? 0) > 0.999 * (tries - made)
        ? NOT_GENERATED.fault
        : [...faults.keys()].find((other) => made === 0 && other !== NOT_GENERATED.fault);
    if (!fault) return tooFew(request, `new ones for this split ran out after ${made}`);
    return new InputError(
      `${request.origin} asks for ${rows} rows, but ${tries} tries made ${made}: ${fault}. Choose settings that more problems meet.`,
    );
  };
  for (let index = 0, made = 0, madeBefore = 0, misses = 0; made < rows;) {
    const result = attempt(stream(index++));
    if (result && "row" in result) {
      made++;
      misses = 0;
      yield result;
    } else {
      if (result) faults.set(result.fault, (faults.get(result.fault) ?? 0) + 1);
      if (++misses >= maxMisses) throw giveUp(index, made);
    }
    if (index % WINDOW !== 0) continue;
    const triesNeeded = ((rows - made) * WINDOW) / (made - madeBefore);
    if (triesNeeded > SPARE_TRIES + rows * MAX_TRIES_PER_ROW) throw giveUp(index, made);
    madeBefore = made;
  }
}

/** A rung counts its own answers, so that the few of a low rung are not kept out of the next. */
function answerLimit(task: Task, { level, settings, rows }: Request, state: SplitState) {
  const share = task.maxAnswerShare && Number(settings.maxAnswerShare ?? task.maxAnswerShare);
  const counted =
    difficultyOf(level) === undefined ? state : { rows, answerCounts: new Map<string, number>() };
  // The nudge keeps a product such as 0.07 * 100 from rounding up to 8.
  return { answerCap: share && Math.ceil(share * counted.rows - 1e-9), answerCounts: counted.answerCounts };
}

/** The views of a problem share a stream, so their splits hold the same problems in the same order. */
export function drawProblems(task: Task, request: Request, state: SplitState): Generator<MadeRow> {
  const { level, settings } = request;
  const { split, excluded, seen } = state;
  const capacity = task.capacity?.(settings) ?? Infinity;
  if (request.rows > capacity) throw tooFew(request, `at most ${capacity} problems exist, over all splits`);
  const { answerCap, answerCounts } = answerLimit(task, request, state);
  let index = 0;
  const attempt = (random: Random): MadeRow | Miss | undefined => {
    const problem = task.generate(random, settings);
    if (problem === undefined) return NOT_GENERATED;
    const id = idOf(task, problem);
    if (splitOf(id) !== split || excluded.has(id)) return undefined;
    const answer = answerCap ? task.groundTruth(problem) : "";
    const answerCount = answerCounts.get(answer) ?? 0;
    if (answerCap && answerCount >= answerCap) return undefined;
    if (seen.claim(problemKey(task.id, id), index) !== undefined) return undefined;
    const made = problemRow(task, problem, { random, settings, split, index, level });
    if ("unsolved" in made) return { fault: `the solver gave up on them (${made.unsolved})` };
    answerCounts.set(answer, answerCount + 1);
    index++;
    return { row: made.row, shortened: task.vocabulary ? made.shortened : undefined };
  };
  const stream = randomStream(state.seed, `${task.problemKind}/${level}/${split}`);
  return drawRows(request, stream, attempt, task.maxMisses);
}

/** The stream is named by the source alone, so corpora that share a component hold the same documents. */
export function drawDocuments(
  source: CorpusSource,
  request: Request,
  state: SplitState,
  encode: (text: string) => ArrayLike<number>,
): Generator<MadeRow> {
  const { split, excluded, seen } = state;
  return drawRows(request, randomStream(state.seed, `${source.id}/${request.level}/${split}`), (random) => {
    const document = source.draw(random, request.settings);
    if (!document) return NOT_GENERATED;
    if (!document.ids.every((id) => splitOf(id) === split && !excluded.has(id))) return undefined;
    const { ids, text, shortened } = document;
    if (seen.claim(text, 0) !== undefined) return undefined;
    return { row: { id: ids[0]!, source: source.id, text, tokens: encode(text) }, shortened };
  });
}
