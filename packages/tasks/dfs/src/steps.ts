/** How one family's arguments are labelled. */
export interface StepKinds {
  /** Such as `step:add`. What a step does is the one thing that families do not share. */
  stepLabel(step: string): string;
  /** Whether these words show a leaf. */
  isLeaf(state: string): boolean;
}

/** Labels each marker of a trace or snippet, with the kind of its argument: the advisor's evidence. */
export function traceSteps(text: string, kinds: StepKinds): string[] {
  return Array.from(text.matchAll(/\[([A-Z]+)\]([^[]*)/g), (match) => {
    const marker = match[1]!.toLowerCase();
    const argument = match[2]!.trim();
    if (marker === "step") return kinds.stepLabel(argument);
    if (marker === "eval") return kinds.isLeaf(argument) ? "eval:leaf" : "eval:open";
    return marker === "res" ? `res:${argument.toLowerCase()}` : marker;
  });
}
