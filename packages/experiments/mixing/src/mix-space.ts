import { InputError, percent, quote, type Random } from "@crosstrain/core";
import { sum } from "d3-array";
import { checkProblem, type Mix, type MixProblem, valueIn } from "./problem.ts";
import { type Vector, vector } from "./triangular.ts";

const ROUNDING = 1e-9;

export function normalDeviate(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random.float())) * Math.cos(2 * Math.PI * random.float());
}

/** The part of one mix that must move to make the other. */
export function shareMoved(a: Vector, b: Vector): number {
  return a.reduce((moved, share, i) => moved + Math.abs(share - b[i]!), 0) / 2;
}

/** The mixes that a problem allows, as vectors in the order of its sources. */
export class MixSpace {
  readonly names: string[];
  readonly caps: Vector;
  readonly fullEpochs: Vector;
  readonly baseline: Vector;

  constructor(problem: MixProblem) {
    checkProblem(problem);
    const { sources, maxEpochs = Infinity, baseline } = problem;
    this.names = sources.map(({ name }) => name);
    this.fullEpochs = Float64Array.from(sources, ({ fullEpochs = 0 }) => fullEpochs);
    this.caps = this.fullEpochs.map((epochs, i) => Math.min(sources[i]!.maxShare ?? 1, maxEpochs / epochs));
    if (sum(this.caps) < 1 - ROUNDING) {
      throw new InputError(
        `Under their caps the sources fill only ${percent(sum(this.caps))} of a run. Raise a cap, add a source or shorten the run.`,
      );
    }
    this.baseline = baseline ? this.vectorOf(baseline) : this.capped(this.caps.map(() => 1));
  }

  vectorOf(mix: Mix): Vector {
    const unknown = Object.keys(mix).find((name) => mix[name] !== 0 && !this.names.includes(name));
    if (unknown !== undefined)
      throw new InputError(`A mix holds ${quote(unknown)}, which is not one of the sources.`);
    const shares = Float64Array.from(this.names, (name) => valueIn(mix, name) ?? 0);
    const total = sum(shares);
    if (!shares.every((share) => share >= 0) || !(total > 0 && total < Infinity))
      throw new InputError("A mix's shares must be numbers of 0 or more, and not all 0.");
    return shares.map((share) => share / total);
  }

  mixOf(shares: Vector): Mix {
    return Object.fromEntries(this.names.map((name, i) => [name, shares[i]!]));
  }

  allows(shares: Vector): boolean {
    return shares.every((share, i) => share <= this.caps[i]! + ROUNDING);
  }

  /** Shares in proportion to `weights` as far as the caps allow. Sources of no weight take only what the rest cannot. */
  capped(weights: Vector, caps = this.caps, total = 1): Vector {
    const shares = new Float64Array(weights.length);
    let left = total;
    for (const wanted of [weights, caps.map((cap, i) => (weights[i]! > 0 ? 0 : cap))]) {
      const order = [...wanted.keys()]
        .filter((i) => wanted[i]! > 0)
        .sort((a, b) => caps[a]! / wanted[a]! - caps[b]! / wanted[b]!);
      let weight = sum(wanted);
      for (const i of order) {
        shares[i] = Math.min(
          caps[i]!,
          left * (i === order.at(-1) ? 1 : wanted[i]! / Math.max(weight, wanted[i]!)),
        );
        left -= shares[i];
        weight -= wanted[i]!;
      }
      if (left < ROUNDING) break;
    }
    return shares;
  }

  /** The least and the most that a source can have. */
  rangeOf(source: number): [number, number] {
    const cap = this.caps[source]!;
    return [Math.min(cap, Math.max(0, 1 - (sum(this.caps) - cap))), cap];
  }

  /** Gives one source a share, or the nearest that is allowed. The others keep their proportions. */
  withShare(shares: Vector, source: number, share: number): Vector {
    const [least, most] = this.rangeOf(source);
    const given = Math.min(most, Math.max(least, share < ROUNDING ? 0 : share));
    const result = this.capped(shares.with(source, 0), this.caps.with(source, 0), 1 - given);
    result[source] = given;
    return result;
  }

  /** From nearly even to nearly one source, and often without some. */
  random(random: Random): Vector {
    const spread = 0.5 + 2 * random.float();
    const kept = 0.3 + random.float();
    return this.capped(
      vector(this.caps.length, () => (random.chance(kept) ? Math.exp(spread * normalDeviate(random)) : 0)),
    );
  }

  /** Changes one to three shares by about `step` each. */
  near(shares: Vector, step: number, random: Random): Vector {
    let result = shares;
    for (let changes = random.int(1, 3); changes > 0; changes--) {
      const used = [...shares.keys()].filter((i) => shares[i]! > 0);
      const source = random.chance(0.5) ? random.pick(used) : random.int(0, shares.length - 1);
      result = this.withShare(result, source, result[source]! + step * normalDeviate(random));
    }
    return result;
  }
}
