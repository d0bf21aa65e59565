import type { Marker } from "./language.ts";

/** Where a trace stands, as far as the order of its markers goes. */
export interface Phase {
  /** The markers that strict mode allows here. After `[STEP]`, the outcome sets the phase. */
  readonly next: ReadonlyMap<Marker, Phase>;
}

function phase(...next: [Marker, Phase][]): { next: Map<Marker, Phase> } {
  return { next: new Map(next) };
}

const stepping = phase();
const climbed = phase();
const stated = phase(["[STEP]", stepping], ["[BACKTRACK]", climbed]);
const open = phase(["[STATE]", stated], ...stated.next);
climbed.next.set("[BUDGET]", phase(["[BACKTRACK]", climbed], ["[GOAL]", open]));

export const PHASES = {
  start: phase(["[GOAL]", phase(["[BUDGET]", open])]),
  open,
  dead: phase(["[RES]", phase(["[BACKTRACK]", climbed])]),
} satisfies Record<string, Phase>;
