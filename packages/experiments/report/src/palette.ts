/** Okabe and Ito's colours, which stay apart under the common kinds of colour blindness. */
export const BLUE = "#0072b2";
export const ORANGE = "#e69f00";
export const GREEN = "#009e73";
export const PINK = "#cc79a7";
export const SKY = "#56b4e9";
export const VERMILION = "#d55e00";
export const YELLOW = "#f0e442";

export const INK = "#1a1f26";
export const MUTED = "#59636e";
export const GREY = "#9aa4af";
export const FAINT = "#e3e7eb";

const SERIES = [BLUE, ORANGE, GREEN, PINK, SKY, VERMILION, YELLOW];

/** Dark enough for thin lines and small text. */
const SEEDS = [
  BLUE,
  VERMILION,
  "#007a59",
  "#b0488a",
  "#9a7000",
  "#5e3fbe",
  "#008b9e",
  "#b3121f",
  "#5c7a00",
  "#7a4a2b",
];

/** The same in every panel, since conditions are paired by seed. */
export function seedColour(seed: number): string {
  return SEEDS[seed % SEEDS.length]!;
}

/** A colour for each name. Those past the palette's end share grey. */
export function seriesColours(names: readonly string[]): (name: string) => string {
  return (name) => SERIES[names.indexOf(name)] ?? GREY;
}
