/** What the page shows for one completion: its verdict in words, where that was settled, and its search tree. */
import { type Catalog, DEFAULT_CATALOG } from "@crosstrain/catalog";
import { FailureError, InputError, type Verdict } from "@crosstrain/core";
import { correctionOf, type RewardOptions, score, searchTree } from "@crosstrain/rewards";
import { clipped } from "./format.ts";
import { type Content, html, type Markup } from "./markup.ts";
import { code, traceRemedy } from "./trace-remedy.ts";
import { treeView } from "./tree-view.ts";
import type { ViewerExample } from "./viewer.ts";

export interface Attempt {
  task: string;
  groundTruth: string;
  completion: string;
  options: RewardOptions;
}

type Judged = Omit<Verdict, "score"> & Partial<Verdict>;

const CONTEXT = 4000;
const EXCERPT = 48;

/** The word at the first fault is marked. What follows the verdict is grey, since it did not count. */
function markedText(completion: string, { acc, at }: Judged, reach: number): Markup {
  const before = at > reach ? `…${completion.slice(at - reach, at)}` : completion.slice(0, at);
  const rest = completion.slice(at);
  const word = acc === 1 ? "" : /^\s{0,80}[^\s<]{0,80}/.exec(rest)![0] || rest.slice(0, 1);
  const mark = acc !== 1 && html`<mark>${word.trim() === "" ? "(the text ends)" : word}</mark>`;
  return html`${before}${mark}<span class="unread">${clipped(rest.slice(word.length), reach)}</span>`;
}

/** A ground truth in JSON is a whole problem, or a row that may hold its answer. */
function answerRemedy(groundTruth: string, { acc }: Judged): Content {
  if (acc === 1) return undefined;
  let answer: unknown;
  try {
    const row = JSON.parse(groundTruth) as { answer?: unknown; solution?: unknown };
    answer = row.answer ?? row.solution;
  } catch {
    // Plain text.
  }
  return typeof answer === "string" || typeof answer === "number"
    ? html`The row's answer is ${code(String(answer))}.`
    : html`The ground truth is ${code(groundTruth)}.`;
}

function banner(completion: string, verdict: Judged, { reasons }: Catalog, remedy: Content): Markup {
  const { acc, score: reward, reason, at } = verdict;
  const record = reward === undefined ? "The study recorded the reason" : `Reward ${reward}, reason`;
  return html`<div class="verdict ${acc === 1 ? "solved" : "failed"}">
    <p>
      <b>${acc === 1 ? "✓ Solved" : "✗ Not solved"}.</b> ${Object.hasOwn(reasons, reason) && reasons[reason]}
      ${remedy}
    </p>
    ${acc !== 1 && html`<code class="excerpt">${markedText(completion, verdict, EXCERPT)}</code>`}
    <small>${record} <code>${reason}</code>, settled at offset ${at}.</small>
  </div>`;
}

function wholeText(text: Content): Markup {
  return html`<p class="label">Completion</p>
    <pre class="marked">${text}</pre>`;
}

/** For a task that the page cannot score. */
export function recordedView(
  { groundTruth, completion, recorded }: ViewerExample,
  catalog: Catalog,
): Content {
  if (!recorded) return wholeText(clipped(completion, 2 * CONTEXT));
  return [
    banner(completion, recorded, catalog, answerRemedy(groundTruth, recorded)),
    wholeText(markedText(completion, recorded, CONTEXT)),
  ];
}

export function verdictView(attempt: Attempt, recorded?: ViewerExample["recorded"]): Content {
  const { task, groundTruth, completion, options } = attempt;
  try {
    const tree = searchTree(task, groundTruth, completion, options);
    const verdict = tree?.verdict ?? score(task, groundTruth, completion, options);
    const remedy = tree
      ? traceRemedy(tree)
      : (correctionOf(task, groundTruth, completion, options) ?? answerRemedy(groundTruth, verdict));
    return [
      banner(completion, verdict, options.catalog ?? DEFAULT_CATALOG, remedy),
      recorded &&
        recorded.reason !== verdict.reason &&
        html`<p class="notices">
          The study judged it otherwise: ${recorded.acc === 1 ? "solved" : "not solved"}, with the reason
          <code>${recorded.reason}</code>. Its options or its verifier differed from this page's.
        </p>`,
      tree && treeView(tree, completion),
      wholeText(markedText(completion, verdict, CONTEXT)),
    ];
  } catch (error) {
    if (!(error instanceof InputError || error instanceof FailureError)) throw error;
    return html`<p class="verdict"><b>Cannot be scored.</b> ${error.message}</p>`;
  }
}
