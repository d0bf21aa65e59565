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
  const parts = models.map(({ model, agreement: { mean, low, high }, lost }) => {
    const cost =
      lost.mean > 0 ? `lost ${amountOf(lost.mean)} points against the best` : "was the best there too";
    return `${mean.toFixed(2)} on ${model} (95% interval ${low.toFixed(2)} to ${high.toFixed(2)}), where its pick ${cost}`;
  });
  return (
    `Measured once, with ${mixes.length} mixes for ${target}, the small GPT's order had a rank correlation of ` +
    `${parts.join(", and of ")}. Other tasks and proxies may differ.`
  );
}
