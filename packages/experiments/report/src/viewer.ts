/** The form in which a reader looks through rollouts and scores completions. `viewer-script.ts` brings it to life. */
import { html, Markup, scriptJson } from "./markup.ts";
import type { PageTasks } from "./page-tasks.ts";

export interface ViewerExample {
  label: string;
  task: string;
  prompt?: string;
  groundTruth: string;
  completion: string;
  /** The verdict that a study gave it. A task that the page cannot score has no other. */
  recorded?: { acc: number; reason: string; at: number };
}

export interface ViewerGroup {
  label: string;
  examples: ViewerExample[];
}

export interface ViewerData extends Pick<PageTasks, "unscorable"> {
  groups: ViewerGroup[];
}

export function viewer(groups: readonly ViewerGroup[], introduction: string, tasks: PageTasks): Markup {
  const { offered, unscorable, scripts } = tasks;
  const data: ViewerData = { groups: groups.filter(({ examples }) => examples.length > 0), unscorable };
  return html`<noscript><p class="notices">This part needs JavaScript.</p></noscript>
    <form class="viewer" autocomplete="off" hidden>
      ${new Markup(`<script type="application/json">${scriptJson(data).source}</script>`)}
      <div class="example">
        <p>${introduction}</p>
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
        <div class="outcome" aria-live="polite"></div>
      </div>
      <div class="own">
        <h3>
          Score a completion of your own
          <small>
            The page scores it as you type, with the code that gives rewards in training.
            ${scripts.length > 0 && "That includes the code of a plug-in, which this page holds."}
          </small>
        </h3>
        <div class="fields">
          <label
            >Task
            <select name="task">
              ${offered.map((id) => html`<option>${id}</option>`)}
            </select></label
          >
          <label>Ground truth <input type="text" name="groundTruth" spellcheck="false" /></label>
          <label class="whole"
            >Completion <textarea name="completion" rows="5" spellcheck="false"></textarea>
          </label>
          <div class="whole switches">
            <label><input type="checkbox" name="strict" /> Strict: check a trace's bookkeeping too</label>
            <label><input type="checkbox" name="lenient" /> Lenient: read an unmarked answer</label>
            <button type="button" name="take" class="link"></button>
          </div>
        </div>
        <div class="outcome" aria-live="polite"></div>
      </div>
    </form>`;
}
