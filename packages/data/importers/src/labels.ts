import { type LabelVerdict, quote, type Task } from "@crosstrain/core";
import { attempt } from "./entries.ts";
import { isTrace, type Kind } from "./families.ts";

export interface LabelDoubt {
  verdict: Exclude<LabelVerdict, "right">;
  message: string;
}

const SAYS_SOLVABLE = /^(?:s )?(?:sat|satisfiable|solvable|true|yes)\.?$/i;
const SAYS_UNSOLVABLE = /^(?:s )?(?:unsat|unsatisfiable|unsolvable|impossible|no solution|false|no)\.?$/i;

/** The reasons by which a verifier says that it found no value to judge. */
const NOT_READ = /^(?:no_|unclosed_|empty_|several_|withdrawn_|bad_|.*too_(?:long|deep)$)/;

/** Marks the answer within a worked solution. */
const MARKED = /<answer>|\\boxed/;
const CUED = /####|\banswer(?: is\b|:)/i;

function claimsSolvable({ importer }: Kind, label: string): boolean | undefined {
  const usual = SAYS_SOLVABLE.test(label) ? true : SAYS_UNSOLVABLE.test(label) ? false : undefined;
  return importer.saysSolvable?.(label) ?? usual;
}

/** A label may be a ground truth of ours, a bare answer, or a worked solution that ends in one. */
function scored(view: Task, problem: unknown, label: string): LabelVerdict {
  const truth = view.groundTruth(problem);
  if (truth === label || truth === label.replace(/\s/g, "")) return "right";
  // A guess at a value within prose can confirm a label, but cannot convict it.
  const readings = isTrace(view)
    ? [{ text: label, isPlain: /\[EVAL\]/.test(label) }]
    : [
        { text: `<answer>${label}</answer>`, isPlain: !MARKED.test(label) },
        { text: label, isPlain: MARKED.test(label) || CUED.test(label) },
      ];
  let verdict: LabelVerdict = "unread";
  for (const { text, isPlain } of readings) {
    const { acc, reason } = view.score(truth, text, { lenient: true });
    if (acc === 1) return "right";
    if (isPlain && !NOT_READ.test(reason)) verdict = "wrong";
  }
  return verdict;
}

function judge({ importer, views }: Kind, problem: unknown, label: string): LabelVerdict {
  const own = importer.judgeLabel?.(problem, label);
  if (own === "right") return own;
  const verdicts = views.map((view) => scored(view, problem, label));
  if (verdicts.includes("right")) return "right";
  // The point of `1.200` may mark thousands or decimals.
  const grouped = /^-?[1-9]\d{0,2}(?:\.\d{3})+$/.test(label) ? label.replaceAll(".", "") : undefined;
  if (grouped && views.some((view) => scored(view, problem, grouped) === "right")) return "unread";
  return own ?? (verdicts.includes("wrong") ? "wrong" : "unread");
}

function unread(label: string): LabelDoubt {
  return {
    verdict: "unread",
    message: `The label ${quote(label)} is in no form that we read, so it was not checked.`,
  };
}

function wrong(message: string): LabelDoubt {
  return { verdict: "wrong", message };
}

/** Says how a file's label stands to what our solver found for a problem that it solved, unless they agree. */
export function doubtOn(kind: Kind, problem: unknown, label: string): LabelDoubt | undefined {
  const verdict = judge(kind, problem, label);
  const solvable = claimsSolvable(kind, label);
  if (verdict === "right") return undefined;
  const truth = kind.importer.showAnswer?.(problem) ?? kind.task.groundTruth(problem);
  // Where "yes" and "no" are the task's answers, they claim nothing about there being one.
  const isAnswer = SAYS_SOLVABLE.test(truth) || SAYS_UNSOLVABLE.test(truth);
  if (solvable !== undefined && !isAnswer)
    return solvable ? undefined : wrong(`The file says ${quote(label)}, but our solver found a solution.`);
  if (verdict === "unread") return unread(label);
  return truth.startsWith("{")
    ? wrong(`The file's answer ${quote(label)} does not solve the problem.`)
    : wrong(`The file says ${quote(label, 120)}, but our solver gives ${truth}.`);
}

/** The same, for a problem that our solver found to have no solution. */
export function doubtOnUnsolvable(kind: Kind, problem: unknown, label: string): LabelDoubt | undefined {
  const solvable = claimsSolvable(kind, label);
  if (solvable === false) return undefined;
  // A view need not have a ground truth for such a problem, so a failure to make one leaves the label unread.
  const verdict = solvable ? "wrong" : attempt(0, () => judge(kind, problem, label));
  return verdict === "wrong"
    ? wrong(`The file says ${quote(label)}, but the problem has no solution.`)
    : unread(label);
}
