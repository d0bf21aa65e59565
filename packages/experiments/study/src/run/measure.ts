import type { GradedRollout, RowLoss } from "@crosstrain/backends";
import { type Catalog, DEFAULT_CATALOG } from "@crosstrain/catalog";
import { FailureError } from "@crosstrain/core";
import { isTraceScorer, type TraceScorer } from "@crosstrain/dfs";
import { mergeReasons, type StudyExample } from "@crosstrain/results";
import type { ProblemSet } from "../data/problem-set.ts";
import type { Measurement } from "./stage-record.ts";

const MAX_EXAMPLE_LENGTH = 3000;
const FAILED_EXAMPLES = 2;
const SOLVED_OUTCOMES = ["solved after a backtrack", "solved"] as const;

type Counts = Record<"rollouts" | "solved" | "cutOff" | "terminated" | "afterBacktrack", number>;

/** Counts one problem set's rollouts as they stream by. */
class Tally {
  private readonly traceTask?: TraceScorer;
  private readonly places: Map<string, number>;
  private readonly counts: Counts[];
  private readonly reasons = new Map<string, Required<Measurement["reasons"][number]>>();
  /** The first rollout of each outcome. */
  private readonly examples = new Map<string, StudyExample>();
  private knowsEndings = false;

  constructor(
    private readonly set: ProblemSet,
    private readonly seed: number,
    catalog: Catalog,
  ) {
    this.traceTask = (catalog.has(set.task) ? [catalog.task(set.task)] : []).find(isTraceScorer);
    this.places = new Map(set.problems.map(({ id }, place) => [id, place]));
    this.counts = set.problems.map(() => ({
      rollouts: 0,
      solved: 0,
      cutOff: 0,
      terminated: 0,
      afterBacktrack: 0,
    }));
  }

  add({ data_source, id, completion, acc, reason, at, finish_reason }: GradedRollout): void {
    const place = this.places.get(id);
    if (data_source !== this.set.task || place === undefined) return;
    const { prompt, groundTruth } = this.set.problems[place]!;
    // Leaving a state that was still open is no search, so only a dead end counts.
    const afterBacktrack =
      acc === 1 && !!this.traceTask?.searchTree(groundTruth, completion).solvedAfterDeadEnd;
    const count = this.counts[place]!;
    count.rollouts++;
    count.solved += acc;
    count.cutOff += Number(finish_reason === "length");
    this.knowsEndings ||= typeof finish_reason === "string";
    count.terminated += Number(reason === "correct");
    count.afterBacktrack += Number(afterBacktrack);
    const { rollouts = 0, solved = 0 } = this.reasons.get(reason) ?? {};
    this.reasons.set(reason, { reason, rollouts: rollouts + 1, solved: solved + acc });

    const outcome = acc === 1 ? SOLVED_OUTCOMES[afterBacktrack ? 0 : 1] : reason;
    if (!this.examples.has(outcome) && prompt.length + completion.length <= MAX_EXAMPLE_LENGTH) {
      this.examples.set(outcome, { seed: this.seed, id, prompt, groundTruth, completion, acc, reason, at });
    }
  }

  finish(): Measurement {
    const missing = this.counts.filter(({ rollouts }) => rollouts === 0).length;
    if (missing > 0) {
      throw new FailureError(`${missing} problems of ${this.set.evaluation.name} got no rollout.`);
    }
    const column = (key: keyof Counts): number[] => this.counts.map((count) => count[key]);
    const reasons = mergeReasons([...this.reasons.values()]);
    const examplesOf = (outcomes: readonly string[]): StudyExample[] =>
      outcomes.flatMap((outcome) => this.examples.get(outcome) ?? []);
    return {
      rollouts: column("rollouts"),
      solved: column("solved"),
      ...(this.knowsEndings && { cutOff: column("cutOff") }),
      ...(this.traceTask && {
        terminated: column("terminated"),
        solvedAfterBacktrack: column("afterBacktrack"),
      }),
      reasons,
      examples: [
        ...examplesOf(SOLVED_OUTCOMES).slice(0, 1),
        ...examplesOf(reasons.map(({ reason }) => reason)).slice(0, FAILED_EXAMPLES),
      ],
    };
  }
}

/** One measurement for each set. */
export async function measureLosses(
  losses: AsyncIterable<RowLoss> | RowLoss[],
  sets: ProblemSet[],
): Promise<Measurement[]> {
  const byRow = new Map<string, RowLoss>();
  for await (const loss of losses) byRow.set(`${loss.data_source} ${loss.id}`, loss);
  return sets.map(({ task, problems, evaluation }) => {
    const own = problems
      .flatMap(({ id }) => byRow.get(`${task} ${id}`) ?? [])
      .filter(({ bits }) => Number.isFinite(bits));
    if (own.length < problems.length) {
      throw new FailureError(
        `${problems.length - own.length} problems of ${evaluation.name} got no finite loss.`,
      );
    }
    const [bits, bytes] = [
      own.map((loss) => Number(loss.bits.toPrecision(6))),
      own.map((loss) => loss.bytes),
    ];
    return { rollouts: [], solved: [], bits, bytes, reasons: [], examples: [] };
  });
}

/** One measurement for each set. */
export async function measure(
  rollouts: AsyncIterable<GradedRollout> | Iterable<GradedRollout>,
  sets: ProblemSet[],
  seed: number,
  catalog: Catalog = DEFAULT_CATALOG,
): Promise<Measurement[]> {
  const tallies = sets.map((set) => new Tally(set, seed, catalog));
  for await (const rollout of rollouts) for (const tally of tallies) tally.add(rollout);
  return tallies.map((tally) => tally.finish());
}
