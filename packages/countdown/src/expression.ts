import { Rational } from "@crosstrain/core";

/** A plain number while it is whole and below 2^53, which is nearly always and far cheaper. */
export type Exact = number | Rational;

/** Brackets and fractions inside one another. It bounds the parser's recursion. */
export const MAX_NESTING = 32;

const CLOSERS = new Map([
  ["(", ")"],
  ["[", "]"],
  ["{", "}"],
]);

const rational = (value: Exact): Rational => (typeof value === "number" ? Rational.of(value) : value);

/** Undefined for a division by zero. */
function calculate(left: Exact, operator: string, right: Exact): Exact | undefined {
  if (typeof left === "number" && typeof right === "number") {
    let result = NaN;
    if (operator === "+") result = left + right;
    else if (operator === "-") result = left - right;
    else if (operator === "*") result = left * right;
    else if (left % right === 0) result = left / right;
    if (Number.isSafeInteger(result)) return result;
  }
  const a = rational(left);
  const b = rational(right);
  if (operator === "+") return a.plus(b);
  if (operator === "-") return a.minus(b);
  return operator === "*" ? a.times(b) : a.over(b);
}

export function equalsWhole(value: Exact, whole: number): boolean {
  return typeof value === "number" ? value === whole : value.equals(Rational.of(whole));
}

/** Evaluates expressions of the four operations from a list of tokens. After a fault it gives undefined. */
export class ExpressionParser {
  /** The next token, or the faulty one. */
  index = 0;
  fault = "bad_format";
  /** The numbers that the last expression used. */
  operands: number[] = [];

  /** `maxOperands` keeps the fractions small, whatever the text. */
  constructor(
    private readonly tokens: readonly string[],
    private readonly maxOperands: number,
  ) {}

  /** Reads up to the first token that cannot go on with the expression. */
  expression(): Exact | undefined {
    this.operands = [];
    return this.sum(0);
  }

  private sum(depth: number): Exact | undefined {
    let value = this.product(depth);
    while (value !== undefined) {
      const operator = this.tokens[this.index];
      if (operator !== "+" && operator !== "-") break;
      this.index++;
      const right = this.product(depth);
      value = right === undefined ? undefined : calculate(value, operator, right);
    }
    return value;
  }

  private product(depth: number): Exact | undefined {
    const { tokens } = this;
    let value = this.operand(depth);
    while (value !== undefined) {
      const token = tokens[this.index];
      // As in 3(1 + 2) and (1 + 2)3.
      const isImplied =
        token === "(" || token === "[" || (tokens[this.index - 1] === ")" && isNumeral(token));
      if (token === "*" || token === "/") this.index++;
      else if (!isImplied) break;
      value = this.combine(value, token === "/" ? "/" : "*", depth);
    }
    return value;
  }

  private combine(left: Exact, operator: string, depth: number): Exact | undefined {
    const start = this.index;
    const right = this.operand(depth);
    if (right === undefined) return undefined;
    return calculate(left, operator, right) ?? this.fail("division_by_zero", start);
  }

  private operand(depth: number): Exact | undefined {
    const start = this.index++;
    const token = this.tokens[start];
    if (isNumeral(token)) {
      const number = Number(token);
      const isAllowed = Number.isSafeInteger(number) && !token!.includes(".");
      return isAllowed && this.operands.push(number) <= this.maxOperands
        ? number
        : this.fail("wrong_numbers", start);
    }
    if (depth >= MAX_NESTING) return this.fail("too_deep", start);
    if (token === "-" || token === "+") {
      const value = this.operand(depth + 1);
      return value === undefined ? undefined : calculate(0, token, value);
    }
    if (token === "frac") {
      const numerator = this.operand(depth + 1);
      return numerator === undefined ? undefined : this.combine(numerator, "/", depth + 1);
    }
    const closer = CLOSERS.get(token ?? "");
    if (!closer) return this.fail("bad_format", start);
    const value = this.sum(depth + 1);
    if (value === undefined || this.tokens[this.index] !== closer) return undefined;
    this.index++;
    return value;
  }

  private fail(reason: string, index: number): undefined {
    this.fault = reason;
    this.index = index;
    return undefined;
  }
}

function isNumeral(token: string | undefined): boolean {
  return token !== undefined && token >= "0" && token < ":";
}
