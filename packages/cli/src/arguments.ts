import { InvalidArgumentError } from "commander";

type Parser<T> = (text: string) => T;

function numberParser(wanted: string, accepts: (value: number) => boolean): Parser<number> {
  return (text) => {
    const value = text.trim() === "" ? Number.NaN : Number(text);
    if (!Number.isFinite(value) || !accepts(value)) throw new InvalidArgumentError(`Give ${wanted}.`);
    return value;
  };
}

export function wholeNumber(min: number): Parser<number> {
  return numberParser(
    `a whole number of ${min} or more`,
    (value) => Number.isSafeInteger(value) && value >= min,
  );
}

export const positiveNumber = numberParser("a number above 0", (value) => value > 0);

export const share = numberParser("a number from 0 to 1", (value) => value >= 0 && value <= 1);

export function commaList<T>(parseItem: Parser<T>): Parser<T[]> {
  return (text) => [...new Set(text.split(",").map((item) => parseItem(item.trim())))];
}

export function oneOf<T extends string>(choices: readonly T[]): Parser<T> {
  return (text) => {
    const choice = choices.find((known) => known === text);
    if (choice === undefined) throw new InvalidArgumentError(`Choose from ${choices.join(", ")}.`);
    return choice;
  };
}

/** Gathers repeated `--column ROLE=NAME` flags. */
export function columnChoice(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, role, name] = /^(\w+)=(.+)$/.exec(text) ?? [];
  if (role === undefined) throw new InvalidArgumentError("Give ROLE=NAME, such as numbers=cards.");
  return { ...earlier, [role]: name! };
}

/** The closing part of a command's help. */
export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}

/** The dataset package checks the names, so that start-up need not load it. */
export const formatList = commaList((name) => name);
