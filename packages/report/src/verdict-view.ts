/** What the page shows for one completion: its verdict, where that was settled, and its search tree. */
import { InputError, type ScoreOptions, type Verdict } from "@crosstrain/core";
import { isTraceScorer } from "@crosstrain/dfs";
import { findTask, score } from "@crosstrain/rewards";
import { clipped } from "./format.ts";
import { type Content, html, type Markup } from "./markup.ts";
import { treeView } from "./tree-view.ts";

export interface Attempt {
  task: string;
  groundTruth: string;
  completion: string;
  options: ScoreOptions;
}

const CONTEXT = 4000;

function banner({ acc, score: reward, reason, at }: Verdict): Markup {
  return html`<p class="verdict ${acc === 1 ? "solved" : "failed"}">
    <b>${acc === 1 ? "✓ Solved" : "✗ Not solved"}.</b> Reward ${reward}, reason <code>${reason}</code>,
    settled at offset ${at}.
  </p>`;
}

/** The word at the first fault is marked. What follows the verdict is grey, since it did not count. */
function markedText(completion: string, { acc, at }: Verdict): Markup {
  const before = at > CONTEXT ? `…${completion.slice(at - CONTEXT, at)}` : completion.slice(0, at);
  const rest = completion.slice(at);
  const word = acc === 1 ? "" : /^\s{0,80}[^\s<]{0,80}/.exec(rest)![0] || rest.slice(0, 1);
  const mark = acc !== 1 && html`<mark>${word.trim() === "" ? "(the text ends)" : word}</mark>`;
  const after = clipped(rest.slice(word.length), CONTEXT);
  return html`<pre class="marked">${before}${mark}<span class="unread">${after}</span></pre>`;
}

export function verdictView({ task, groundTruth, completion, options }: Attempt): Content {
  try {
    const verdict = score(task, groundTruth, completion, options);
    const scorer = findTask(task);
    return [
      banner(verdict),
      isTraceScorer(scorer) && treeView(scorer.searchTree(groundTruth, completion, options), completion),
      markedText(completion, verdict),
    ];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return html`<p class="verdict"><b>Cannot be scored.</b> ${error.message}</p>`;
  }
}
