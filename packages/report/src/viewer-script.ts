import { TASKS } from "@crosstrain/rewards";
import { type Content, html } from "./markup.ts";
import { type Attempt, verdictView } from "./verdict-view.ts";
import type { ViewerExample, ViewerGroup } from "./viewer.ts";

function fill(element: Element, content: Content): void {
  element.innerHTML = html`${content}`.source;
}

function optionsFor(items: readonly { label: string }[]): Content {
  return items.map(({ label }) => html`<option>${label}</option>`);
}

function recordedView({ recorded }: ViewerExample): Content {
  return (
    recorded &&
    html`<p class="aside">
      The study recorded accuracy ${recorded.acc}, with the reason <code>${recorded.reason}</code>.
    </p>`
  );
}

export function startViewer(form: HTMLFormElement): void {
  const groups = JSON.parse(form.querySelector("script")!.textContent) as ViewerGroup[];
  const field = <T>(name: string): T => form.elements.namedItem(name) as T;
  const group = field<HTMLSelectElement>("group");
  const example = field<HTMLSelectElement>("example");
  const task = field<HTMLSelectElement>("task");
  const groundTruth = field<HTMLInputElement>("groundTruth");
  const completion = field<HTMLTextAreaElement>("completion");
  const chosen = (): ViewerExample | undefined =>
    groups[group.selectedIndex]?.examples[example.selectedIndex];
  /** A field changes the line ends of what is put in it, so an example is scored from its own text until it is edited. */
  let edited = false;

  function showOutcome(): void {
    const shown = chosen();
    const options = {
      strict: field<HTMLInputElement>("strict").checked,
      lenient: field<HTMLInputElement>("lenient").checked,
    };
    const typed: Attempt = {
      task: task.value,
      groundTruth: groundTruth.value,
      completion: completion.value,
      options,
    };
    const untouched = edited ? undefined : shown;
    const attempt = { ...typed, ...untouched };
    const samePrompt = untouched || (shown?.task === typed.task && shown.groundTruth === typed.groundTruth);
    fill(
      form.querySelector(".prompt")!,
      samePrompt &&
        shown?.prompt &&
        html`<p class="label">Prompt</p>
          <pre>${shown.prompt}</pre>`,
    );
    fill(form.querySelector(".outcome")!, [
      TASKS.some(({ id }) => id === attempt.task)
        ? verdictView(attempt)
        : html`<p class="verdict">
            This page holds only crosstrain's own rewards, so it cannot score ${shown?.task}.
          </p>`,
      untouched && recordedView(untouched),
    ]);
  }

  function showExample(): void {
    const shown = chosen();
    if (!shown) return;
    task.value = shown.task;
    groundTruth.value = shown.groundTruth;
    completion.value = shown.completion;
    edited = false;
    showOutcome();
  }

  function showGroup(): void {
    fill(example, optionsFor(groups[group.selectedIndex]?.examples ?? []));
    showExample();
  }

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    if (target === group) return showGroup();
    if (target === example) return showExample();
    edited ||= target === task || target === groundTruth || target === completion;
    showOutcome();
  });
  fill(group, optionsFor(groups));
  form.querySelector<HTMLElement>(".examples")!.hidden = groups.length === 0;
  form.hidden = false;
  showGroup();
}
