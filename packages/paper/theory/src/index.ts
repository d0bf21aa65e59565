export {
  type ByMix,
  type PathStretch,
  TRAINING_MIXES,
  type TrainingMix,
  TRANSFER_REGIME_MEANINGS,
  TRANSFER_REGIMES,
  type TransferRegime,
  transferRegime,
} from "./coverage.ts";
export { type RegimeCell, type RegimeMap, regimeMap } from "./regime-map.ts";
export { type ConvergencePoint, runTheory, type TheoryOptions, type TheoryResult } from "./run-theory.ts";
export type { SampledSuccess } from "./success.ts";
export type { YGraph } from "./y-graph.ts";
