/** Other people's scorers run in a process of their own, which is stopped past its limits on time and memory. */
import {
  FailureError,
  type Family,
  InputError,
  messageOf,
  randomStream,
  reject,
  type ScoreOptions,
  type Task,
  type Verdict,
} from "@crosstrain/core";

/** Sends one JSON request to that process, and waits for the JSON reply. */
export type CallHost = (request: string) => string;

type Reply<T> = { value: T } | { error: string; kind: "input" | "failure" } | { stopped: string };

export interface ScoreRequest {
  task: string;
  truth: string;
  completion: string;
  options: ScoreOptions;
}

class Stopped extends FailureError {
  constructor(readonly reason: string) {
    super(`The task passed a limit (${reason}).`);
  }
}

export function askHost<T>(host: CallHost, request: object): T {
  const reply = JSON.parse(host(JSON.stringify(request))) as Reply<T>;
  if ("value" in reply) return reply.value;
  if ("stopped" in reply) throw new Stopped(reply.stopped);
  throw new (reply.kind === "input" ? InputError : FailureError)(reply.error);
}

/** A reply that stops its scorer scores 0, unless the scorer's own solution does so too: then all would. */
export function verdictWithinLimits(id: string, score: () => Verdict, scoreOwn: () => unknown): Verdict {
  let reason: string;
  try {
    return score();
  } catch (error) {
    if (!(error instanceof Stopped)) throw error;
    reason = error.reason;
  }
  try {
    scoreOwn();
  } catch (error) {
    if (!(error instanceof Stopped)) throw error;
    throw new FailureError(
      `The scorer of ${id} fails on its own solution (${error.reason}). Mend it, ` +
        "or raise CROSSTRAIN_SCORER_SECONDS or CROSSTRAIN_SCORER_MEGABYTES.",
    );
  }
  return reject(reason, 0);
}

const TRIES_FOR_A_SOLUTION = 50;

/** A ground truth alone does not give its solution, so a fresh problem stands in. */
function ownExample(task: Task): { truth: string; completion: string } | undefined {
  const stream = randomStream(0, "limits");
  try {
    for (let index = 0; index < TRIES_FOR_A_SOLUTION; index++) {
      const problem = task.generate(stream(index), task.levels.easy);
      const solution = problem !== undefined && task.solve(problem, stream(index), task.levels.easy);
      if (solution && "text" in solution)
        return { truth: task.groundTruth(problem), completion: solution.text };
    }
  } catch (error) {
    // A task that only scores refuses.
    if (!(error instanceof InputError)) throw error;
  }
  return undefined;
}

/** The same families, scored by a host that has loaded their JavaScript plug-in too. */
export function scoredByHost(families: readonly Family[], host: CallHost): Family[] {
  const hosted = (task: Task): Task => ({
    ...task,
    score(truth, completion, { terminationBonus, strict, lenient } = {}) {
      const options = { terminationBonus, strict, lenient };
      const request = { action: "scoreJavaScript", task: task.id, truth, completion, options };
      return verdictWithinLimits(
        task.id,
        () => askHost(host, request),
        () => askHost(host, { ...request, completion: "", ...ownExample(task) }),
      );
    },
  });
  return families.map((family) => ({ ...family, tasks: family.tasks.map(hosted) }));
}

/** The host's side of that. */
export function replyToScore(tasks: readonly Task[], request: ScoreRequest): Reply<Verdict> {
  try {
    const task = tasks.find(({ id }) => id === request.task)!;
    return { value: task.score(request.truth, request.completion, request.options) };
  } catch (error) {
    return { error: messageOf(error), kind: error instanceof InputError ? "input" : "failure" };
  }
}
