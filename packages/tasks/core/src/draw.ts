import type { CorpusSource } from "./corpus.ts";
import { InputError } from "./errors.ts";
import { FirstSeen } from "./first-seen.ts";
import { hashTokens } from "./hash.ts";
import { difficultyOf } from "./ladder.ts";
import { type Random, randomStream } from "./random.ts";
import { type CorpusRow, idOf, type ProblemRow, problemRow } from "./rows.ts";
import type { RowLevel, Settings } from "./settings.ts";
import type { SharedTries } from "./shared-tries.ts";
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
  /** A row that this refuses is replaced by the next one drawn. */
  keeps?(row: ProblemRow | CorpusRow): boolean;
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
  /** Given by all who ask for this stream with these settings. They then get the same row objects. */
  shared?: SharedTries;
}

const WINDOW = 100_000;
/** Far more than a healthy generator needs, even for a split that takes one problem in twenty. */
const MAX_TRIES_PER_ROW = 2000;
const SPARE_TRIES = 5_000_000;

/** A try that failed for another cause than a problem that is taken, or is another split's. */
class Miss {
  constructor(readonly fault: string) {}
}

const NOT_GENERATED = new Miss("the generator found next to no problem that meets the settings");

function tooFew({ rows, origin }: Request, cause: string): InputError {
  return new InputError(
    `${origin} asks for ${rows} distinct rows, but ${cause}. Ask for fewer, or widen the settings.`,
  );
}

function givingUp(request: Request, faults: Map<string, number>, tries: number, made: number): InputError {
  const fault =
    (faults.get(NOT_GENERATED.fault) ?? 0) > 0.999 * (tries - made)
      ? NOT_GENERATED.fault
      : [...faults.keys()].find((other) => made === 0 && other !== NOT_GENERATED.fault);
  if (!fault) return tooFew(request, `new ones for this split ran out after ${made}`);
  return new InputError(
    `${request.origin} asks for ${request.rows} rows, but ${tries} tries made ${made}: ${fault}. Choose settings that more problems meet.`,
  );
}

/**
 * Tries successive random streams until enough rows are made. New rows only get rarer, so once the recent rate
 * cannot deliver the rest, the space has run out. `attempt` depends on the try's number alone, and `admit` on
 * what the split already holds.
 */
function* drawRows<Drawn extends object>(
  request: Request,
  attempt: (index: number) => Drawn | Miss | undefined,
  admit: (drawn: Drawn) => MadeRow | Miss | undefined,
  maxMisses = Infinity,
): Generator<MadeRow> {
  const { rows, shared } = request;
  const faults = new Map<string, number>();
  for (let index = 0, made = 0, madeBefore = 0, misses = 0; made < rows;) {
    const drawn = shared ? shared.take(index++, attempt) : attempt(index++);
    const result = drawn === undefined || drawn instanceof Miss ? drawn : admit(drawn);
    if (result === undefined || result instanceof Miss) {
      if (result) faults.set(result.fault, (faults.get(result.fault) ?? 0) + 1);
      if (++misses >= maxMisses) throw givingUp(request, faults, index, made);
    } else {
      if (++made === rows) shared?.leave();
      misses = 0;
      yield result;
    }
    if (index % WINDOW !== 0) continue;
    const triesNeeded = ((rows - made) * WINDOW) / (made - madeBefore);
    if (triesNeeded > SPARE_TRIES + rows * MAX_TRIES_PER_ROW) throw givingUp(request, faults, index, made);
    madeBefore = made;
  }
}

/** A level counts its own answers, so that the few of a low level are not kept out of the next. */
function answerLimit(task: Task, { level, settings, rows }: Request, state: SplitState) {
  const share = task.maxAnswerShare && Number(settings.maxAnswerShare ?? task.maxAnswerShare);
  const counted =
    difficultyOf(level) === undefined ? state : { rows, answerCounts: new Map<string, number>() };
  // The nudge keeps a product such as 0.07 * 100 from rounding up to 8.
  return { answerCap: share && Math.ceil(share * counted.rows - 1e-9), answerCounts: counted.answerCounts };
}

interface DrawnProblem {
  problem: unknown;
  id: string;
  random: Random;
  /** Worked out when a split first needs them. */
  answer: string | undefined;
  made: MadeRow | Miss | undefined;
}

/** Counting can take a moment, and a recipe asks again for each split. */
const capacities = new WeakMap<Task, Map<string, number>>();

/** Refuses more rows than the task has problems. */
export function checkCapacity(task: Task, request: Request): void {
  const known = capacities.get(task) ?? new Map<string, number>();
  const key = JSON.stringify(request.settings);
  const capacity = known.get(key) ?? task.capacity?.(request.settings) ?? Infinity;
  capacities.set(task, known.set(key, capacity));
  if (request.rows > capacity) throw tooFew(request, `at most ${capacity} problems exist, over all splits`);
}

/** The views of a problem share a stream, so their splits hold the same problems in the same order. */
export function drawProblems(task: Task, request: Request, state: SplitState): Generator<MadeRow> {
  const { level, settings } = request;
  const { split, excluded, seen } = state;
  checkCapacity(task, request);
  const stream = randomStream(state.seed, `${task.problemKind}/${level}/${split}`);
  const { answerCap, answerCounts } = answerLimit(task, request, state);
  let index = 0;

  const attempt = (number: number): DrawnProblem | Miss | undefined => {
    const random = stream(number);
    const problem = task.generate(random, settings);
    if (problem === undefined) return NOT_GENERATED;
    const id = idOf(task, problem);
    if (splitOf(id) !== split || excluded.has(id)) return undefined;
    return { problem, id, random, answer: undefined, made: undefined };
  };
  const solve = ({ problem, id, random }: DrawnProblem): MadeRow | Miss => {
    const made = problemRow(task, problem, { random, settings, split, index, level, id });
    if ("unsolved" in made) return new Miss(`the solver gave up on them (${made.unsolved})`);
    return { row: made.row, shortened: task.vocabulary ? made.shortened : undefined };
  };
  const admit = (drawn: DrawnProblem): MadeRow | Miss | undefined => {
    const answer = answerCap ? (drawn.answer ??= task.groundTruth(drawn.problem)) : "";
    const answerCount = answerCounts.get(answer) ?? 0;
    if (answerCap && answerCount >= answerCap) return undefined;
    if (seen.claim(problemKey(task.id, drawn.id), index) !== undefined) return undefined;
    const made = (drawn.made ??= solve(drawn));
    if (made instanceof Miss) return made;
    if (state.keeps?.(made.row) === false) return undefined;
    answerCounts.set(answer, answerCount + 1);
    index++;
    return made;
  };
  return drawRows(request, attempt, admit, task.maxMisses);
}

/** The stream is named by the source alone, so corpora that share a component hold the same documents. */
export function drawDocuments(
  source: CorpusSource,
  request: Request,
  state: SplitState,
  encode: (text: string) => ArrayLike<number>,
): Generator<MadeRow> {
  const { split, excluded, seen } = state;
  const stream = randomStream(state.seed, `${source.id}/${request.level}/${split}`);
  let isRefused = false;
  const belongs = (id: string): boolean => splitOf(id) === split && !excluded.has(id);
  const isWanted = (id: string): boolean => !(isRefused = !belongs(id));

  const attempt = (number: number): { row: CorpusRow; shortened?: boolean } | Miss | undefined => {
    isRefused = false;
    const document = source.draw(stream(number), request.settings, isWanted);
    if (!document) return isRefused ? undefined : NOT_GENERATED;
    const { ids, text, shortened } = document;
    if (!ids.every(belongs)) return undefined;
    return { row: { id: ids[0]!, source: source.id, text, tokens: encode(text) }, shortened };
  };
  return drawRows(request, attempt, (made) =>
    seen.claimHash(hashTokens(made.row.tokens), 0) === undefined && state.keeps?.(made.row) !== false
      ? made
      : undefined,
  );
}
