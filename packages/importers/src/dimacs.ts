import { InputError, quote } from "@crosstrain/core";
import { type Skip, unreadable } from "./entries.ts";
import { MAX_FORMULA_LITERALS } from "./limits.ts";
import { linesOf, type TextSource } from "./text-source.ts";

export interface DimacsFormula {
  line: number;
  clauses: number[][];
}

/** By its name, its header, or a first clause with no header above it. */
export function looksLikeDimacs({ name, head }: TextSource): boolean {
  if (/\.(?:cnf|dimacs)$/i.test(name) || /^[ \t]*p[ \t]+w?cnf\b/im.test(head)) return true;
  const first = head.split("\n").find((text) => !/^(?:c\b|\s*$)/.test(text));
  return first === undefined || /^[-\d\s]*\s0$/.test(first.trim());
}

/** SATLIB ends its files with "%" and "0", and old editors with Ctrl-Z. */
const END_MARKS = ["%", "\x1a"];

/** Gathers one formula. After its first fault it reads no more. */
class FormulaReader {
  literals = 0;
  private readonly line: number;
  private readonly declared?: { variables: number; clauses: number };
  private readonly clauses: number[][] = [];
  private open: number[] = [];
  private ended = false;
  private fault?: Skip;

  constructor(line: number, header?: string) {
    this.line = line;
    const counts = /^p\s+cnf\s+(\d+)\s+(\d+)(?:\s+0)?$/i.exec(header ?? "");
    if (counts) this.declared = { variables: Number(counts[1]), clauses: Number(counts[2]) };
    else if (header !== undefined) {
      this.fault = unreadable(line, `The header ${quote(header)} is not "p cnf VARIABLES CLAUSES".`);
    }
  }

  read(line: number, text: string): void {
    if (this.fault) return;
    for (const [token] of text.matchAll(/\S+/g)) {
      if (token === "c") return;
      const cause = this.take(token);
      if (cause === undefined) continue;
      this.fault = unreadable(line, cause);
      return;
    }
  }

  /** Returns the cause of a fault. */
  private take(token: string): string | undefined {
    this.ended ||= END_MARKS.includes(token);
    if (this.ended)
      return token === "0" || END_MARKS.includes(token)
        ? undefined
        : `${quote(token)} stands after the closing %.`;
    if (!/^[-+]?\d{1,15}$/.test(token))
      return `${quote(token)} is not a literal. Give whole numbers, and end each clause with 0.`;
    const literal = Number(token);
    this.literals++;
    if (Math.abs(literal) > (this.declared?.variables ?? Infinity)) {
      return `Variable ${Math.abs(literal)} is past the ${this.declared!.variables} that the header declares.`;
    }
    const isSpareZero = this.open.length === 0 && this.clauses.length === this.declared?.clauses;
    if (literal !== 0) this.open.push(literal);
    else if (!isSpareZero) {
      this.clauses.push(this.open);
      this.open = [];
    }
    return undefined;
  }

  finish(): DimacsFormula | Skip {
    const clauses = this.open.length > 0 ? [...this.clauses, this.open] : this.clauses;
    const { declared, line } = this;
    if (this.fault) return this.fault;
    if (!declared || declared.clauses === clauses.length) return { line, clauses };
    const hint =
      clauses.length < declared.clauses
        ? "Is it cut short, or is a closing 0 missing?"
        : "Correct the header.";
    return unreadable(
      line,
      `The header declares ${declared.clauses} clauses, and the file has ${clauses.length}. ${hint}`,
    );
  }
}

/** Clauses may share a line or span several. Each `p cnf` line starts a formula, so files may be joined. */
export async function* readDimacs(source: TextSource): AsyncGenerator<DimacsFormula | Skip> {
  let formula: FormulaReader | undefined;
  for await (const { line, text } of linesOf(source)) {
    if (/^[c#]/i.test(text)) continue;
    if (/^p\s/i.test(text)) {
      if (formula) yield formula.finish();
      formula = new FormulaReader(line, text);
      continue;
    }
    formula ??= new FormulaReader(line);
    formula.read(line, text);
    if (formula.literals > MAX_FORMULA_LITERALS) {
      throw new InputError(
        `${source.name}:${line}: the formula is longer than the limit of ${MAX_FORMULA_LITERALS} literals.`,
      );
    }
  }
  if (formula) yield formula.finish();
}
