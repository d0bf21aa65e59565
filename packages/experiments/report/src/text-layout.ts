/** SVG does not wrap text, and Node cannot measure it. These widths, in ems, err on the wide side of Arial's. */
const WIDTHS: readonly [RegExp, number][] = [
  [/[ijl'|]/, 0.24],
  [/[ .,:;!/ftI[\]]/, 0.29],
  [/[r()-]/, 0.35],
  [/[cksvxyz]/, 0.51],
  [/[mwMW%@]/, 0.92],
  [/[A-Z&]/, 0.72],
  [/[ -ɏ−]/, 0.58],
];

export function textWidth(text: string, size: number): number {
  let ems = 0;
  for (const character of text) ems += WIDTHS.find(([pattern]) => pattern.test(character))?.[1] ?? 1;
  return ems * size;
}

export interface WrapOptions {
  width: number;
  size: number;
  /** Text past this many lines is cut, with an ellipsis. Default 3. */
  maxLines?: number;
}

export function wrapText(text: string, { width, size, maxLines = 3 }: WrapOptions): string[] {
  const lines: string[] = [];
  let line = "";
  for (const character of text.trim().replace(/\s+/g, " ")) {
    line += character;
    if (character === " " || textWidth(line, size) <= width) continue;
    if (lines.length === maxLines - 1) return [...lines, `${[...line].slice(0, -3).join("")}…`];
    const kept = line.slice(0, -character.length);
    const breaks = [kept.lastIndexOf(" ") + 1, kept.search(/[-/_][^-/_]*$/) + 1];
    const cut = breaks.find((at) => at > 0 && textWidth(line.slice(at), size) <= width) ?? kept.length;
    lines.push(line.slice(0, cut).trimEnd());
    line = line.slice(cut);
  }
  return [...lines, line];
}
