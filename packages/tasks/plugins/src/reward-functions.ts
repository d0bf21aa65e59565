/** What a study must know of a `module:function` reward before it starts. */
import { resolve } from "node:path";
import { askHost, type CallHost, verdictWithinLimits } from "@crosstrain/catalog";
import {
  InputError,
  messageOf,
  type ProblemRow,
  quote,
  reject,
  type Scorer,
  type Verdict,
} from "@crosstrain/core";
import type { PythonEnvironment } from "@crosstrain/environments";
import { type RewardFault, rewardFaultOfRows } from "@crosstrain/rewards";
import { withHost } from "./host-bridge.ts";

const MOST_STOPS = 3;
const needs = { requirements: [], reasoningGym: false };

function filesBy(host: CallHost, reward: string, folder: string): string[] {
  return Object.keys(askHost<object>(host, { action: "rewardFiles", reward, folder: resolve(folder) }));
}

/** The user's files that the reward imports or reads, its module first. None for an installed module. */
export function rewardFiles(reward: string, folder: string): string[] {
  // A fresh Python, since one that has imported the module would not see a change.
  return withHost({ needs }, (host) => filesBy(host, reward, folder));
}

/** The laws pass over a scorer that throws, and would wait hundreds of times for one that hangs. */
function faultBy(
  host: CallHost,
  request: { reward: string },
  rows: readonly ProblemRow[],
): RewardFault | undefined {
  const ask = (row: string, completion: string | null): Verdict =>
    askHost(host, { ...request, row, completion });
  let failure: string | undefined;
  let stops = 0;
  const score: Scorer["score"] = (row, completion) => {
    try {
      if (failure) return reject("wrong_answer", 0);
      const verdict = verdictWithinLimits(
        request.reward,
        () => ask(row, completion),
        () => ask(row, null),
      );
      if (verdict.reason.startsWith("scorer_") && ++stops === MOST_STOPS)
        failure = `The reward ${request.reward} passes its limits on ordinary replies, such as ${quote(completion)}.`;
      return verdict;
    } catch (error) {
      failure = messageOf(error);
      throw error;
    }
  };
  const fault = rewardFaultOfRows({ id: request.reward, score }, rows);
  if (failure) throw new InputError(failure);
  return fault;
}

/**
 * What is wrong with the reward's marks, if anything. Throws `InputError` for one that cannot be run at all.
 * `python` is the one in which the study's stages will score.
 */
export async function rewardFault(
  reward: string,
  rows: readonly ProblemRow[],
  { folder, python }: { folder: string; python: PythonEnvironment },
): Promise<RewardFault | undefined> {
  return withHost({ needs, environment: python }, (host) => {
    const request = { action: "reward", reward, folder: resolve(folder), task: rows[0]?.data_source };
    const fault = faultBy(host, request, rows);
    // Only this Python may have the packages with which the module loads.
    const read = filesBy(host, reward, folder);
    const known = read.length > 1 ? rewardFiles(reward, folder) : read;
    const unseen = read.find((file) => !known.includes(file));
    if (!unseen) return fault;
    throw new InputError(
      `The reward ${reward} reads ${unseen}, whose changes could go unseen. ` +
        'List it at the top of the module, as in FILES = ["words.txt"].',
    );
  });
}
