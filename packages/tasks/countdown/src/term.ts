import { Rational } from "@crosstrain/core";
import { largerOf, type Operator, operatorOf, resultOf, smallerOf, type Values } from "./moves.ts";

/** A value of zero or more, not in lowest terms, with the step that made it unless it was given. */
export interface Term {
  readonly numerator: number;
  readonly denominator: number;
  readonly step: { left: Term; operator: Operator; right: Term } | undefined;
}

export function givenTerm(number: number): Term {
  return { numerator: number, denominator: 1, step: undefined };
}

/** The term that a policy of whole-number moves ends on. */
export function termOfMoves(numbers: Values, choose: (values: Values) => number): Term {
  let terms = numbers.map(givenTerm);
  while (terms.length > 1) {
    const values = terms.map((term) => term.numerator);
    const move = choose(values);
    const step = { left: terms[largerOf(move)]!, operator: operatorOf(move), right: terms[smallerOf(move)]! };
    terms = terms.filter((term) => term !== step.left && term !== step.right);
    terms.push({ numerator: resultOf(values, move), denominator: 1, step });
    terms.sort((a, b) => a.numerator - b.numerator);
  }
  return terms[0]!;
}

export function showExpression({ numerator, step }: Term): string {
  if (!step) return `${numerator}`;
  const operand = (term: Term): string => (term.step ? `(${showExpression(term)})` : showExpression(term));
  return `${operand(step.left)} ${step.operator} ${operand(step.right)}`;
}

function showValue({ numerator, denominator }: Term): string {
  return numerator % denominator === 0
    ? `${numerator / denominator}`
    : `(${Rational.of(numerator, denominator)})`;
}

/** One line for each step, such as `19 - 13 = 6`, in an order in which they can be done. */
export function showWorking(term: Term): string[] {
  if (!term.step) return [];
  const { left, operator, right } = term.step;
  const line = `${showValue(left)} ${operator} ${showValue(right)} = ${showValue(term)}`;
  return [...showWorking(left), ...showWorking(right), line];
}
