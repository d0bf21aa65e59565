import { ImportError, InputError, quote, type TextProblem } from "@crosstrain/core";
import { type SatProblem, satProblem } from "./problem.ts";

const MAX_LITERALS = 1_000_000;

/** By its name, its header, or a first clause with no header above it. */
export function looksLikeDimacs(name: string, head: string): boolean {
  if (/\.(?:cnf|dimacs)(?:\.gz)?$/i.test(name)) return true;
  const header = head.search(/^[ \t]*p[ \t]+w?cnf\b/im);
  // After a quote that has not closed, a header is part of a table's cell.
  if (header >= 0)
    return (
      head
        .slice(0, header)
        .replace(/^[c#][ \t].*/gm, "")
        .split('"').length %
        2 ===
      1
    );
  const first = head.split("\n").find((text) => !/^(?:c\b|\s*$)/.test(text));
  return first === undefined || /^-?\d[-\d\s]*$/.test(first.trim());
}

/** SATLIB ends its files with "%" and "0", and old editors with Ctrl-Z. */
const END_MARKS = ["%", "\x1a"];

/** Gathers one formula. After its first fault it reads no more. */
class FormulaReader implements TextProblem<SatProblem> {
  readonly line: number;
  private readonly declared?: { variables: number; clauses: number };
  private readonly clauses: number[][] = [];
  private open: number[] = [];
  private ended = false;
  private fault?: ImportError;
  private literals = 0;
  /** The clauses that there would be if each line were one. */
  private readonly lines: number[][] = [];
  /** The first line that left a clause open which a later line added to. */
  private runsOnAt?: number;
  private lastLine = 0;

  constructor(line: number, header?: string) {
    this.line = line;
    const counts = /^p\s+cnf\s+(\d+)\s+(\d+)(?:\s+0)?$/i.exec(header ?? "");
    if (counts) this.declared = { variables: Number(counts[1]), clauses: Number(counts[2]) };
    else if (header !== undefined) {
      this.fault = new ImportError(`The header ${quote(header)} is not "p cnf VARIABLES CLAUSES".`);
    }
  }

  add(line: number, text: string): void {
    if (this.fault) return;
    const before = this.open.length;
    if (before > 0 && /^[-+]?[1-9]/.test(text)) this.runsOnAt ??= this.lastLine;
    this.lastLine = line;
    for (const [token] of text.matchAll(/\S+/g)) {
      if (token === "c") break;
      if (++this.literals > MAX_LITERALS)
        throw new ImportError(`the formula is longer than the limit of ${MAX_LITERALS} literals.`, { line });
      const cause = this.take(token);
      if (cause === undefined) continue;
      this.fault = new ImportError(cause, { line });
      return;
    }
    if (this.clauses.length === 0 && this.open.length > before) this.lines.push(this.open.slice(before));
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

  read(): SatProblem {
    const { declared, fault, runsOnAt } = this;
    if (fault) throw fault;
    // With no 0 at all, only the line ends can part the clauses.
    const isByLine = this.clauses.length === 0 && declared?.clauses !== 1;
    const clauses = isByLine
      ? this.lines
      : this.open.length > 0
        ? [...this.clauses, this.open]
        : this.clauses;
    if (!declared && !isByLine && runsOnAt !== undefined) {
      throw new ImportError(
        'This line has no closing 0, and may or may not end its clause. Add the 0, or a header "p cnf VARIABLES CLAUSES".',
        { line: runsOnAt },
      );
    }
    if (!declared || declared.clauses === clauses.length) return satProblem({ clauses });
    const hint =
      clauses.length < declared.clauses
        ? "Is it cut short, or is a closing 0 missing?"
        : "Correct the header.";
    throw new InputError(
      `The header declares ${declared.clauses} clauses, and the file has ${clauses.length}. ${hint}`,
    );
  }
}

const COMMENT = /^[c#]/i;
const HEADER = /^p\s/i;

/** Clauses may share a line or span several. Each `p cnf` line starts a formula, so files may be joined. */
export async function* readDimacs(
  lines: AsyncIterable<{ line: number; text: string }>,
): AsyncGenerator<TextProblem<SatProblem>> {
  let formula: FormulaReader | undefined;
  for await (const { line, text } of lines) {
    if (COMMENT.test(text)) continue;
    if (HEADER.test(text)) {
      if (formula) yield formula;
      formula = new FormulaReader(line, text);
    } else (formula ??= new FormulaReader(line)).add(line, text);
  }
  if (formula) yield formula;
}

/** One formula, as a row's cell holds it. */
export function formulaOfCell(cell: string): SatProblem {
  const lines = cell
    .split(/[\r\n]+/)
    .map((text) => text.trim())
    .filter((text) => text !== "" && !COMMENT.test(text));
  const formula = new FormulaReader(1, HEADER.test(lines[0] ?? "") ? lines.shift() : undefined);
  try {
    for (const text of lines) formula.add(1, text);
    return formula.read();
  } catch (error) {
    // A line within the cell is no line of the file.
    throw error instanceof ImportError ? new InputError(error.message) : error;
  }
}
