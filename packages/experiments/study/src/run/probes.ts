import type { Catalog } from "@crosstrain/catalog";
import { isTraceScorer, type Probe, PROBE_MEANINGS, searchProbes } from "@crosstrain/dfs";
import type { ProblemSet } from "../data/problem-set.ts";
import type { Measurement } from "./stage-record.ts";

/** None but for a search task. Probes are answered greedily, so a sampled evaluation would only repeat them. */
export function probesFor({ task: id, problems, evaluation }: ProblemSet, catalog: Catalog): Probe[] {
  const task = catalog.tasks.find((known) => known.id === id);
  const { temperature, samples } = evaluation.decoding;
  if (!task || !isTraceScorer(task) || temperature > 0 || samples === 0) return [];
  return problems.flatMap(({ solution, ...problem }) =>
    solution ? searchProbes(task, { ...problem, solution }) : [],
  );
}

/** `replies` answer the probes of all sets, in order. A probe that the model could not read is no try. */
export function withProbes(
  measurements: Measurement[],
  probesBySet: Probe[][],
  replies: (string | null)[] = [],
): Measurement[] {
  let next = 0;
  return measurements.map((measurement, place) => {
    const judged = probesBySet[place]!.flatMap((probe) => {
      const reply = replies[next++];
      return typeof reply === "string" ? probe.judge(reply) : [];
    });
    const probes = Object.keys(PROBE_MEANINGS)
      .map((name) => {
        const tries = judged.filter((each) => each.name === name);
        return { name, tries: tries.length, right: tries.filter(({ right }) => right).length };
      })
      .filter(({ tries }) => tries > 0);
    return probes.length > 0 ? { ...measurement, probes } : measurement;
  });
}
