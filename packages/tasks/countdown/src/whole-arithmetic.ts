import { MAX_NESTING } from "./expression.ts";

const [SPACE, OPEN, CLOSE, TIMES, PLUS, MINUS, OVER, ZERO, NINE] = [
  32, 40, 41, 42, 43, 45, 47, 48, 57,
] as const;
/** A sum of a few such values is still exact. */
const LARGEST = 1e14;

/**
 * The short path for most answers: whole numbers, brackets and the four operators, with every quotient whole. It
 * makes no tokens, which cost most in Python's embedded engine. Adds the numbers to `operands`, and gives
 * undefined for any other text, which `ExpressionParser` then reads.
 */
export function wholeValue(text: string, operands: number[]): number | undefined {
  const outer: number[] = [];
  const { length } = text;
  let sum = 0;
  let term = 0;
  /** The one that awaits an operand, or 0. */
  let operator: number = PLUS;
  for (let at = 0; at < length;) {
    let code = text.charCodeAt(at++);
    if (code === SPACE) continue;
    let value: number;
    if (code >= ZERO) {
      if (code > NINE || !operator) return undefined;
      value = code - ZERO;
      for (; (code = text.charCodeAt(at)) >= ZERO && code <= NINE; at++) value = value * 10 + (code - ZERO);
      if (value > LARGEST) return undefined;
      operands.push(value);
    } else if (operator) {
      if (code !== OPEN || outer.push(sum, term, operator) > 3 * MAX_NESTING) return undefined;
      sum = term = 0;
      operator = PLUS;
      continue;
    } else if (code === CLOSE && outer.length > 0) {
      value = sum + term;
      operator = outer.pop()!;
      term = outer.pop()!;
      sum = outer.pop()!;
    } else if (code === PLUS || code === MINUS || code === TIMES || code === OVER) {
      operator = code;
      continue;
    } else {
      return undefined;
    }

    if (operator === TIMES) term *= value;
    else if (operator === OVER) term = term % value === 0 ? term / value : Infinity;
    else {
      sum += term;
      term = operator === PLUS ? value : -value;
    }
    if (term > LARGEST || term < -LARGEST) return undefined;
    operator = 0;
  }
  return operator || outer.length > 0 ? undefined : sum + term;
}
