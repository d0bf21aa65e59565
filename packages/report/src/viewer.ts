/** The form in which a reader looks through rollouts and scores completions. `viewer-script.ts` brings it to life. */
import { TASKS } from "@crosstrain/rewards";
import { html, Markup, scriptJson } from "./markup.ts";

export interface ViewerExample {
  label: string;
  task: string;
  prompt?: string;
  groundTruth: string;
  completion: string;
  /** The verdict that a study gave it. A task that the page cannot score has no other. */
  recorded?: { acc: number; reason: string };
}

export interface ViewerGroup {
  label: string;
  examples: ViewerExample[];
}

export function viewer(groups: readonly ViewerGroup[], introduction: string): Markup {
  const filled = groups.filter(({ examples }) => examples.length > 0);
  const data = new Markup(`<script type="application/json">${scriptJson(filled).source}</script>`);
  return html`<p>
      ${filled.length > 0 && introduction} Paste a completion into the box, and this page scores it with the
      code that gives rewards in training.
    </p>
    <noscript><p class="notices">This part needs JavaScript.</p></noscript>
    <form class="viewer" autocomplete="off" hidden>
      ${data}
      <div class="examples">
        <label class="choice"
          >From
          <select name="group"></select
        ></label>
        <label class="choice"
          >Example
          <select name="example"></select
        ></label>
      </div>
      <div class="prompt"></div>
      <div class="fields">
        <label
          >Task
          <select name="task">
            ${TASKS.map(({ id }) => html`<option>${id}</option>`)}
          </select></label
        >
        <label>Ground truth <input type="text" name="groundTruth" spellcheck="false" /></label>
        <label class="whole"
          >Completion <textarea name="completion" rows="5" spellcheck="false"></textarea>
        </label>
        <div class="whole switches">
          <label><input type="checkbox" name="strict" /> Strict: check a trace's bookkeeping too</label>
          <label><input type="checkbox" name="lenient" /> Lenient: read an unmarked answer</label>
        </div>
      </div>
      <div class="outcome" aria-live="polite"></div>
    </form>`;
}
