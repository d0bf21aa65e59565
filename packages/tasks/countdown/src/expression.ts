import { Rational } from "@crosstrain/core";

/** A plain number while it is whole and below 2^53, which is nearly always and far cheaper. */
export type Exact = number | Rational;

/** Brackets and fractions inside one another. */
export const MAX_NESTING = 32;

const CLOSERS = new Map([
  ["(", ")"],
  ["[", "]"],
  ["{", "}"],
]);

const OPENERS = new Set([...CLOSERS.keys(), "-", "+", "frac"]);

/**
 * An open bracket, sign or fraction, or the whole expression. A chain of these stands in for recursion, which
 * in Python's embedded engine would overflow the stack of a small thread.
 */
interface Scope {
  readonly outer: Scope | undefined;
  readonly depth: number;
  readonly opener: string;
  readonly closer: string | undefined;
  /** The finished terms, and the operator after them. */
  sum: Exact | undefined;
  sumOperator: string;
  /** The current term's finished factors, the operator after them, and the token after that. */
  product: Exact | undefined;
  productOperator: string;
  factorStart: number;
}

function openScope(opener: string, outer: Scope | undefined): Scope {
  return {
    outer,
    depth: outer ? outer.depth + 1 : 0,
    opener,
    closer: CLOSERS.get(opener),
    sum: undefined,
    sumOperator: "",
    product: undefined,
    productOperator: "",
    factorStart: 0,
  };
}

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
    const { tokens } = this;
    const operands: number[] = (this.operands = []);
    let scope = openScope("", undefined);
    for (;;) {
      const start = this.index++;
      const token = tokens[start] ?? "";
      if (!isNumeral(token)) {
        if (scope.depth >= MAX_NESTING) return this.fail("too_deep", start);
        if (!OPENERS.has(token)) return this.fail("bad_format", start);
        scope = openScope(token, scope);
        continue;
      }
      let value: Exact | undefined = Number(token);
      const isAllowed = Number.isSafeInteger(value) && !token.includes(".");
      if (!isAllowed || operands.push(value) > this.maxOperands) return this.fail("wrong_numbers", start);

      // The number may complete its scope, whose value may complete the next one out, and so on.
      for (;;) {
        if (scope.product !== undefined) value = calculate(scope.product, scope.productOperator, value);
        if (value === undefined) return this.fail("division_by_zero", scope.factorStart);
        value = this.takeFactor(scope, value);
        if (value === undefined) break;
        if (!scope.outer) return value;
        if (scope.closer && tokens[this.index++] !== scope.closer)
          return this.fail("bad_format", this.index - 1);
        scope = scope.outer;
      }
    }
  }

  /** Given the product so far, returns the scope's value, or undefined while it awaits another operand. */
  private takeFactor(scope: Scope, product: Exact): Exact | undefined {
    const { opener } = scope;
    if (opener === "-" || opener === "+") return calculate(0, opener, product);
    if (opener === "frac")
      return scope.product === undefined ? this.awaitFactor(scope, product, "/") : product;

    const token = this.tokens[this.index];
    if (token === "*" || token === "/") {
      this.index++;
      return this.awaitFactor(scope, product, token);
    }
    // As in 3(1 + 2) and (1 + 2)3.
    const isImplied =
      token === "(" || token === "[" || (this.tokens[this.index - 1] === ")" && isNumeral(token));
    if (isImplied) return this.awaitFactor(scope, product, "*");

    const sum = scope.sum === undefined ? product : calculate(scope.sum, scope.sumOperator, product);
    if (token !== "+" && token !== "-") return sum;
    this.index++;
    scope.sum = sum;
    scope.sumOperator = token;
    scope.product = undefined;
    return undefined;
  }

  private awaitFactor(scope: Scope, product: Exact, operator: string): undefined {
    scope.product = product;
    scope.productOperator = operator;
    scope.factorStart = this.index;
    return undefined;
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
