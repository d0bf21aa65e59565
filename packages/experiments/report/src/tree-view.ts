/** A trace as its search tree: nested lists, which the style sheet joins with lines. */
import { counted, whole } from "@crosstrain/core";
import type { SearchTree } from "@crosstrain/dfs";
import { clipped } from "./format.ts";
import { type Content, html, type Markup } from "./markup.ts";

/** With the path to where the trace ended, which is always drawn. */
const NODES_DRAWN = 300;
/** Browsers flatten elements that are nested much deeper. */
const DEPTH_DRAWN = 100;
const STATE_LENGTH = 280;
const FAULT_CONTEXT = 80;

/** From the root to the node where the replay stopped. */
function finalPath({ nodes, current }: SearchTree): number[] {
  const path: number[] = [];
  for (let node: number | undefined = current; node !== undefined; node = nodes[node]!.parent)
    path.push(node);
  return path.reverse();
}

/** A clause stays on one line where it can. */
function stateText(state: string): Content {
  return clipped(state, STATE_LENGTH)
    .split(/(?<=&) /)
    .map((clause) => html`<span class="clause">${clause}</span> `);
}

function nodeBox({ nodes, goal, current, verdict }: SearchTree, index: number): Markup {
  const { step, state, outcome, leftAt } = nodes[index]!;
  const solved = index === current && verdict.acc === 1;
  const left = leftAt !== undefined;
  const remark = solved ? "✓ goal" : outcome === "dead" ? "dead end" : left && "backed out";
  return html`<div class="node ${solved ? "goal" : left ? "abandoned" : "taken"}">
    ${index > 0 && html`<i>${index}</i>`}<b>${index === 0 ? `Goal ${goal}` : step}</b>
    <span>${stateText(state)}</span>${remark && html`<em>${remark}</em>`}
  </div>`;
}

/** What follows the last true node: the fault, with the words around it, or the trace's early end. */
function lastBox({ nodes, fault, verdict }: SearchTree, completion: string): Content {
  if (verdict.acc === 1) return undefined;
  if (!fault) return html`<div class="node abandoned"><em>… unfinished</em></div>`;
  const settled = nodes.reduce((offset, { end }) => Math.max(offset, end), 0);
  const lastStep = completion.lastIndexOf("[STEP]", fault.start - 1);
  const lead = completion.slice(lastStep >= settled ? lastStep : settled, fault.start).trimStart();
  const shortLead = lead.length > FAULT_CONTEXT ? `…${lead.slice(-FAULT_CONTEXT)}` : lead;
  const word = clipped(completion.slice(fault.start, fault.end), 40);
  const tail = clipped(
    completion.slice(fault.end, fault.end + FAULT_CONTEXT + 1).split("[")[0]!,
    FAULT_CONTEXT,
  );
  return html`<div class="node fault">
    <span>${shortLead}<mark>${word}</mark>${tail}</span><em>✗ ${fault.reason}</em>
  </div>`;
}

export function treeView(tree: SearchTree, completion: string): Markup {
  const { nodes, current, backtracks, budget } = tree;
  const path = finalPath(tree).slice(-DEPTH_DRAWN);
  const onPath = new Set(path);
  const children = nodes.map((): number[] => []);
  nodes.forEach(({ parent }, index) => {
    if (parent !== undefined && (index < NODES_DRAWN || onPath.has(index))) children[parent]!.push(index);
  });

  let drawn = 0;
  function branch(index: number, depth: number): Markup {
    drawn++;
    const below = depth < DEPTH_DRAWN ? children[index]!.map((child) => branch(child, depth + 1)) : [];
    const last = index === current && lastBox(tree, completion);
    if (last) below.push(html`<li>${last}</li>`);
    return html`<li>
      ${nodeBox(tree, index)}${
        below.length > 0 &&
        html`<ol>
          ${below}
        </ol>`
      }
    </li>`;
  }
  const root = branch(path[0]!, 1);

  return html`<div class="tree">
      <ol>
        ${root}
      </ol>
    </div>
    <p class="aside">
      ${counted(nodes.length - 1, "true step")}, numbered in the order taken, and
      ${counted(backtracks, "backtrack")} of the ${whole(budget)} allowed. Each box holds a step and the state
      that it led to.
      ${drawn < nodes.length && `The drawing leaves out ${counted(nodes.length - drawn, "state")}.`}
    </p>`;
}
