// v1=T v2=F · v_1 = \text{true}, … · {"v1": true, …} · v1 = v2 = T · (v1, v2) = (T, F) · v1 !v2 · 1 -2 0 · T F
// 10 · {1: true, …} · true: v1, false: v2 · v1 and v2 are true · a table, in Markdown or LaTeX

import type { Literal } from "./formula.ts";

const SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉";

/** Tried in this order. A word must not run on into other letters. */
const TOKEN_PATTERNS = {
  variable: String.raw`[vx]\}?(?:\\?_\{?|\[(?=\d{1,9}\]))?(?:\d{1,9}(?!\d)|[₀-₉]{1,9})|\d{1,9}(?=["']? ?[:=])`,
  true: String.raw`(?:true|t|\\top)(?![a-z])|⊤`,
  false: String.raw`(?:false|f|\\bot)(?![a-z])|⊥`,
  free: String.raw`(?:any|either|free)(?![a-z])`,
  link: String.raw`[-=]>|<-|==|:?=|[:→↦←]|(?:is|to|\\to|\\leftarrow|\\mapsto|\\rightarrow|\\gets)(?![a-z])`,
  linkOfAll: String.raw`are(?![a-z])`,
  listNumber: String.raw`^ *\d{1,4}[.)] `,
  number: String.raw`[-−]?\d{1,9}(?!\d)`,
  not: String.raw`[!¬]|(?:not|\\neg|\\lnot|\\overline|\\bar)(?![a-uwyz])`,
  // A bullet and LaTeX's fixed space look like these, so they negate only a variable that has no value.
  dash: String.raw`[-−~](?=[vx])`,
  or: String.raw`[|∨/]|(?:or|\\lor|\\vee)(?![a-z])`,
  filler: String.raw`[ ,;.()[\]{}"'\x60*$&∧•]+|[\s~-]|\\[^a-z]|\\(?:begin|end)\{[a-z*]{1,12}\}(?:\{[lcr| ]{1,200}\})?|(?:and|set|let|both|variables?|values?|(?:truth )?assignment|\\(?:hline|displaystyle|bf|rm|(?:text|math)[a-z]{0,6}|q?quad|land|wedge|left|right))(?![a-z])`,
  unknown: "[^]",
};
type Kind = keyof typeof TOKEN_PATTERNS;

const KINDS = Object.keys(TOKEN_PATTERNS) as Kind[];
const TOKEN = new RegExp(`(${Object.values(TOKEN_PATTERNS).join(")|(")})`, "gim");

interface Token {
  kind: Kind;
  text: string;
  at: number;
}

export interface AssignmentFault {
  reason: string;
  /** An offset into the text. */
  at: number;
}

/** A row of a Markdown table, whose bars are no "or". */
const TABLE_ROW = /^ *\|.*\| *$/gm;
/** What a solver prints before its model. */
const SOLVER_HEAD = /^(?:s )?SAT(?:ISFIABLE)?\b:?|^v(?= -?\d)/gim;
const BITS = /^(?:[01]+|[TF]+)$/i;

function withoutLayout(text: string): string {
  const blank = (mark: string): string => " ".repeat(mark.length);
  return text
    .replace(SOLVER_HEAD, blank)
    .replace(TABLE_ROW, (row) => row.replace(/\||:?-{2,}:?|:-:/g, blank));
}

function tokenize(text: string): Token[] | AssignmentFault {
  const tokens: Token[] = [];
  for (const match of withoutLayout(text).matchAll(TOKEN)) {
    const kind = KINDS[match.indexOf(match[0], 1) - 1]!;
    if (kind === "or") return { reason: "several_answers", at: match.index };
    if (kind === "unknown") return { reason: "bad_format", at: match.index };
    if (kind !== "filler" && kind !== "listNumber") tokens.push({ kind, text: match[0], at: match.index });
  }
  return tokens;
}

function variableOf({ text }: Token): number {
  return Number(text.replace(/[₀-₉]/g, (digit) => `${SUBSCRIPTS.indexOf(digit)}`).replace(/\D/g, ""));
}

/** 1 for true, -1 for false, 0 for a variable left free, and undefined for what is no truth value. */
function signOf({ kind, text }: Token): number | undefined {
  if (kind === "true" || text === "1") return 1;
  if (kind === "false" || text === "0") return -1;
  return kind === "free" ? 0 : undefined;
}

/** With no variable named: a value for each variable in order, or else signed numbers as in DIMACS. */
function readUnnamed(tokens: Token[], lastVariable: number): Literal[] | AssignmentFault {
  const signs = tokens.map(signOf);
  if (signs.length === lastVariable && !signs.includes(undefined)) {
    return signs.map((sign, index) => sign! * (index + 1));
  }
  const listed = tokens.at(-1)?.text === "0" ? tokens.slice(0, -1) : tokens;
  const bad = listed.find(({ kind, text }) => kind !== "number" || Number(text) === 0);
  if (bad || listed.length === 0) return { reason: "bad_format", at: bad?.at ?? 0 };
  return listed.map(({ text }) => Number(text.replace("−", "-")));
}

/** Variables, and then their values. */
interface Group {
  names: { literal: Literal; hasDash: boolean }[];
  signs: number[];
  links: number;
  at: number;
}

function readGroups(tokens: Token[]): Group[] | AssignmentFault {
  const groups: Group[] = [];
  for (const [index, token] of tokens.entries()) {
    let group = groups.at(-1);
    const sign = signOf(token);
    if (token.kind === "variable") {
      if (!group || group.signs.length > 0)
        groups.push((group = { names: [], signs: [], links: 0, at: token.at }));
      const before = tokens[index - 1]?.kind;
      group.names.push({
        literal: variableOf(token) * (before === "not" ? -1 : 1),
        hasDash: before === "dash",
      });
    } else if (token.kind === "not" || token.kind === "dash") {
      const isSingle = tokens[index + 1]?.kind === "variable";
      if (!isSingle) return { reason: "bad_format", at: token.at };
    } else if (group && token.kind === "link" && group.signs.length === 0) {
      group.links++;
    } else if (group && token.kind === "linkOfAll" && group.signs.length === 0) {
      group.links = group.names.length;
    } else if (group && sign !== undefined) {
      group.signs.push(sign);
    } else {
      return { reason: "bad_format", at: token.at };
    }
  }
  return groups;
}

/** Turns `true: v1, v2` into `v1 is true, v2 is true`. */
function valuesLast(tokens: Token[]): Token[] {
  const isHeading = (index: number): boolean =>
    ["true", "false"].includes(tokens[index]?.kind ?? "") && tokens[index + 1]?.kind === "link";
  if (!isHeading(0)) return tokens;
  let value = tokens[0]!;
  return tokens.flatMap((token, index) => {
    if (isHeading(index)) value = token;
    else if (!isHeading(index - 1)) return token.kind === "variable" ? [token, value] : [token];
    return [];
  });
}

function literalsOf({ names, signs, links }: Group): Literal[] | undefined {
  if (signs.length === 0 && links === 0)
    return names.map(({ literal, hasDash }) => (hasDash ? -literal : literal));
  if (signs.length === names.length) return names.map(({ literal }, index) => literal * signs[index]!);
  const isChain = signs.length === 1 && links === names.length;
  return isChain ? names.map(({ literal }) => literal * signs[0]!) : undefined;
}

/** The literals that a text makes true. `lastVariable` is the formula's highest. */
export function readAssignment(text: string, lastVariable: number): Set<Literal> | AssignmentFault {
  const isBits = text.length === lastVariable && BITS.test(text);
  const tokens = tokenize(isBits ? [...text].join(" ") : text);
  if ("reason" in tokens) return tokens;
  const chosen = new Set<Literal>();
  const add = (literals: Literal[], at: number): AssignmentFault | undefined => {
    for (const literal of literals) {
      if (chosen.has(-literal)) return { reason: "contradiction", at };
      if (literal !== 0) chosen.add(literal);
    }
    return undefined;
  };

  if (!tokens.some((token) => token.kind === "variable")) {
    const literals = readUnnamed(tokens, lastVariable);
    return "reason" in literals ? literals : (add(literals, 0) ?? chosen);
  }
  const groups = readGroups(valuesLast(tokens));
  if ("reason" in groups) return groups;
  for (const group of groups) {
    // After `v1=T`, a bare `v2` has lost its value. It is not a literal.
    const literals = group.signs.length === 0 && groups.length > 1 ? undefined : literalsOf(group);
    const fault = literals ? add(literals, group.at) : { reason: "bad_format", at: group.at };
    if (fault) return fault;
  }
  return chosen;
}
