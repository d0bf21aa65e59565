import { scramble } from "@crosstrain/core";
import { ProblemTallies } from "@crosstrain/rewards";
import { bisectLeft } from "d3-array";
import { MOST_WAYS_IN } from "./advice.ts";
import type { EvidenceLine } from "./evidence.ts";

/** Steps and transitions are numbers here: their places in the tally's lists. */
export interface TaskTally {
  references: number;
  trainingExamples: number;
  trainedSteps: Set<number>;
  /**
   * For each, a hash of every distinct beginning by which a training example first comes to it.
   * Sorted, since sets take several times the memory.
   */
  trainedTransitions: Map<number, number[]>;
  isUnlabelled: boolean;
  problems: ProblemTallies;
  /** Rollouts that stopped at the token limit. */
  cutOff: number;
  /** `problems`, had those all been solved. */
  problemsAtBest: ProblemTallies;
}

/** One distinct reference solution, as its transitions. */
export interface Trajectory {
  transitions: Int32Array;
  copies: number;
}

/**
 * Evidence boiled down as it streams by, in any order. Memory grows with what is distinct, not with the lines.
 * Labels are only ever keys of maps, so any string is safe.
 */
export class Tally {
  readonly labels: string[] = [];
  readonly transitions: [from: number, to: number][] = [];
  readonly tasks = new Map<string, TaskTally>();
  /** Of the target's references. */
  readonly referenceSteps = new Set<number>();
  readonly trajectories = new Map<string, Trajectory>();

  private readonly stepsByLabel = new Map<string, number>();
  private readonly transitionsFrom: Map<number, number>[] = [];

  constructor(readonly target: string) {}

  add(line: EvidenceLine): void {
    const task = this.taskOf(line.task);
    if (line.role === "rollout") {
      task.problems.add(String(line.id), { acc: Number(line.acc), score: line.score });
      const isCutOff = line.finish_reason === "length";
      task.cutOff += Number(isCutOff);
      task.problemsAtBest.add(String(line.id), { acc: isCutOff ? 1 : Number(line.acc) });
    } else if (line.role === "unlabelled") {
      task.isUnlabelled = true;
    } else if (line.role === "training") {
      task.trainingExamples++;
      this.addTraining(this.walk(line.steps, task.trainedSteps), task);
    } else {
      task.references++;
      if (line.task === this.target) this.addTrajectory(this.walk(line.steps, this.referenceSteps));
    }
  }

  private addTraining(transitions: number[], { trainedTransitions }: TaskTally): void {
    const taken = new Set<number>();
    let beginning = 0;
    for (const transition of transitions) {
      if (!taken.has(transition)) {
        taken.add(transition);
        const ways = trainedTransitions.get(transition);
        if (!ways) trainedTransitions.set(transition, [beginning]);
        else if (ways.length < MOST_WAYS_IN) {
          const place = bisectLeft(ways, beginning);
          if (ways[place] !== beginning) ways.splice(place, 0, beginning);
        }
      }
      beginning = scramble(beginning + transition + 1);
    }
  }

  private addTrajectory(transitions: number[]): void {
    const key = transitions.join();
    const known = this.trajectories.get(key);
    if (known) known.copies++;
    else this.trajectories.set(key, { transitions: Int32Array.from(transitions), copies: 1 });
  }

  /** Adds each step to `seen`, and returns the transitions between them. */
  private walk(labels: readonly string[], seen: Set<number>): number[] {
    const transitions: number[] = [];
    let previous: number | undefined;
    for (const label of labels) {
      const step = this.stepOf(label);
      seen.add(step);
      if (previous !== undefined) transitions.push(this.transitionOf(previous, step));
      previous = step;
    }
    return transitions;
  }

  private stepOf(label: string): number {
    let step = this.stepsByLabel.get(label);
    if (step === undefined) this.stepsByLabel.set(label, (step = this.labels.push(label) - 1));
    return step;
  }

  private transitionOf(from: number, to: number): number {
    const known = (this.transitionsFrom[from] ??= new Map<number, number>());
    let transition = known.get(to);
    if (transition === undefined) known.set(to, (transition = this.transitions.push([from, to]) - 1));
    return transition;
  }

  private taskOf(name: string): TaskTally {
    let task = this.tasks.get(name);
    if (task === undefined) {
      task = {
        references: 0,
        trainingExamples: 0,
        trainedSteps: new Set(),
        trainedTransitions: new Map(),
        isUnlabelled: false,
        problems: new ProblemTallies(),
        cutOff: 0,
        problemsAtBest: new ProblemTallies(),
      };
      this.tasks.set(name, task);
    }
    return task;
  }
}
