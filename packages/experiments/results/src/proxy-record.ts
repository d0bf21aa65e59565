/** How the small GPT's ranking of mixes held on larger models. `tools/proxy-record.ts` measures it. */
import { amountOf } from "./figures-in-words.ts";
import type { Interval } from "./outcomes.ts";
import record from "./proxy-record.json" with { type: "json" };

type Estimate = Interval & { mean: number };

export interface ProxyRecord {
  target: string;
  /** As the search ranked them, from its pick down. */
  mixes: Partial<Record<string, number>>[];
  models: {
    model: string;
    /** Of each mix, on test problems and one seed. */
    accuracies: number[];
    /** The rank correlation with the search's order. */
    agreement: Estimate;
    /** The model's own best mix minus the pick. */
    lost: Estimate;
  }[];
}

/** To stand wherever advice rests on a proxy. */
export function proxyRecordInWords({ target, mixes, models }: ProxyRecord = record): string {
  const findings = models.map(({ model, accuracies, agreement: { mean, low, high }, lost }) => {
    const cost =
      lost.mean > 0 ? `trailed the best by ${amountOf(lost.mean)} points` : "was the best there too";
    return `On ${model}, whose best mix scored ${amountOf(Math.max(...accuracies))}%, the rank correlation was ${mean.toFixed(2)} (95% interval ${low.toFixed(2)} to ${high.toFixed(2)}), and the pick ${cost}.`;
  });
  return `The small GPT's order of ${mixes.length} mixes for ${target} was tried once on larger models. ${findings.join(" ")}`;
}
