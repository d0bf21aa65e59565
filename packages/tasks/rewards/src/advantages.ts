import { InputError } from "@crosstrain/core";

export interface AdvantageOptions {
  /** Each reward's problem id, in any order. Without it or `groupSize`, all rewards are one group. */
  ids?: readonly (string | number)[];
  /** Each run of this many rewards is a group. */
  groupSize?: number;
  /** Divide by the group's sample standard deviation plus 1e-6, as verl's GRPO does. Default true. */
  normalize?: boolean;
}

const EPSILON = 1e-6;

function groupsOf(count: number, { ids, groupSize }: AdvantageOptions): Iterable<number[]> {
  if (ids && groupSize !== undefined) throw new InputError("Give ids or groupSize, not both.");
  if (ids && ids.length !== count) throw new InputError(`There are ${count} rewards but ${ids.length} ids.`);
  if (groupSize !== undefined && !(Number.isInteger(groupSize) && groupSize > 0 && count % groupSize === 0)) {
    throw new InputError(`${count} rewards do not make whole groups of ${groupSize}.`);
  }
  const groups = new Map<string | number, number[]>();
  for (let index = 0; index < count; index++) {
    const key = ids ? ids[index]! : Math.floor(index / (groupSize ?? count));
    const members = groups.get(key);
    if (members) members.push(index);
    else groups.set(key, [index]);
  }
  return groups.values();
}

/** Each reward less its group's mean, in the order given. A group of equal rewards gets exact zeros. */
export function groupAdvantages(rewards: readonly number[], options: AdvantageOptions = {}): number[] {
  if (!Array.isArray(rewards)) throw new InputError("The rewards must be an array of numbers.");
  const bad = rewards.findIndex((reward) => !Number.isFinite(reward));
  if (bad >= 0) throw new InputError(`Reward ${bad} is not a finite number. Pass each verdict's score.`);

  const advantages = rewards.map(() => 0);
  for (const members of groupsOf(rewards.length, options)) {
    const values = members.map((index): number => rewards[index]);
    // The mean of equal values can be off by a rounding error, which normalising would magnify.
    if (values.every((value) => value === values[0])) continue;
    const mean = values.reduce((sum, value) => sum + value) / values.length;
    const variance = values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (values.length - 1);
    const scale = options.normalize === false ? 1 : Math.sqrt(variance) + EPSILON;
    for (const index of members) advantages[index] = (rewards[index] - mean) / scale;
  }
  return advantages;
}
