import { Catalog, DEFAULT_CATALOG, pluginFamilies, withPlugin } from "@crosstrain/catalog";
import { messageOf } from "@crosstrain/core";
import { PLUGIN_API } from "@crosstrain/rewards";
import { type Content, html } from "./markup.ts";
import { type Attempt, recordedView, verdictView } from "./verdict-view.ts";
import type { ViewerData, ViewerExample } from "./viewer.ts";

/** As `page-tasks.ts` writes it. */
interface CarriedPlugin {
  name: string;
  digest: string;
  load(module: { exports: { default?: unknown } }, require: () => unknown): void;
}

function pageCatalog(form: HTMLFormElement): Catalog {
  let { entries } = DEFAULT_CATALOG;
  for (const plugin of (globalThis as { crosstrainPlugins?: CarriedPlugin[] }).crosstrainPlugins ?? []) {
    try {
      const module = { exports: {} as { default?: unknown } };
      plugin.load(module, () => PLUGIN_API);
      entries = withPlugin(entries, pluginFamilies(module.exports.default, plugin.name), plugin);
    } catch (error) {
      const notice = html`<p class="notices">${plugin.name} cannot run in a page: ${messageOf(error)}</p>`;
      form.insertAdjacentHTML("afterbegin", notice.source);
    }
  }
  return new Catalog({ entries });
}

function fill(element: Element, content: Content): void {
  element.innerHTML = html`${content}`.source;
}

/** Scrolls the tree and the text to the fault, and leaves the page itself where it is. */
function showFault(outcome: Element): void {
  for (const box of outcome.querySelectorAll(".tree, .marked")) {
    const fault = (box.querySelector(".node.fault") ?? box.querySelector("mark"))?.getBoundingClientRect();
    if (!fault) continue;
    const frame = box.getBoundingClientRect();
    box.scrollLeft += Math.max(0, fault.right - frame.right + 8);
    box.scrollTop += fault.top - frame.top - frame.height / 2;
  }
}

function optionsFor(items: readonly { label: string }[]): Content {
  return items.map(({ label }) => html`<option>${label}</option>`);
}

function exampleView(example: ViewerExample, catalog: Catalog): Content {
  const { task, prompt, recorded } = example;
  return [
    prompt &&
      html`<p class="label">Prompt</p>
        <pre>${prompt}</pre>`,
    catalog.has(task)
      ? verdictView({ ...example, options: { catalog } }, recorded)
      : recordedView(example, catalog),
  ];
}

function ownView(attempt: Attempt, catalog: Catalog, whyUnscored = ""): Content {
  if (!catalog.has(attempt.task))
    return html`<p class="verdict">This page cannot score ${attempt.task}. ${whyUnscored}</p>`;
  if (attempt.completion === "") return undefined;
  return attempt.groundTruth === ""
    ? html`<p class="verdict">Give the problem's ground truth too.</p>`
    : verdictView(attempt);
}

export function startViewer(form: HTMLFormElement): void {
  const { groups, unscorable } = JSON.parse(form.querySelector("script")!.textContent) as ViewerData;
  const catalog = pageCatalog(form);
  const field = <T>(name: string): T => form.elements.namedItem(name) as T;
  const group = field<HTMLSelectElement>("group");
  const example = field<HTMLSelectElement>("example");
  const task = field<HTMLSelectElement>("task");
  const groundTruth = field<HTMLInputElement>("groundTruth");
  const completion = field<HTMLTextAreaElement>("completion");
  const take = field<HTMLButtonElement>("take");
  const chosen = (): ViewerExample | undefined =>
    groups[group.selectedIndex]?.examples[example.selectedIndex];
  /** Until the reader has typed, the paste box follows the example's problem. After that, nothing of theirs is replaced. */
  let hasTyped = false;

  function show(pane: string, content: Content): void {
    const outcome = form.querySelector(`${pane} .outcome`)!;
    fill(outcome, content);
    showFault(outcome);
  }

  function scoreOwn(): void {
    const isChecked = (name: string): boolean => field<HTMLInputElement>(name).checked;
    const options = { strict: isChecked("strict"), lenient: isChecked("lenient"), catalog };
    const attempt = {
      task: task.value,
      groundTruth: groundTruth.value,
      completion: completion.value,
      options,
    };
    show(".own", ownView(attempt, catalog, unscorable[task.value]));
    take.hidden = !catalog.has(chosen()?.task ?? "");
    take.textContent = completion.value === "" ? "Copy the example here" : "Use the example's problem";
  }

  function takeProblem({ task: id, groundTruth: truth }: ViewerExample): void {
    [task.value, groundTruth.value] = [id, truth];
  }

  function showExample(): void {
    const shown = chosen();
    if (shown) show(".example", exampleView(shown, catalog));
    if (shown && !hasTyped) takeProblem(shown);
    scoreOwn();
  }

  function showGroup(): void {
    fill(example, optionsFor(groups[group.selectedIndex]?.examples ?? []));
    showExample();
  }

  /** The tab's history keeps the reader's text through a reload, and shows it to no other page. */
  function keepOwn(): void {
    if (hasTyped) history.replaceState({ own: [...new FormData(form)] }, "");
  }

  function restoreOwn(): void {
    const kept = new Map((history.state as { own?: [string, string][] } | null)?.own);
    hasTyped = [...task.options].some(({ value }) => value === kept.get("task"));
    completion.value = kept.get("completion") ?? "";
    if (!hasTyped) return;
    for (const each of [task, groundTruth]) each.value = kept.get(each.name)!;
    for (const name of ["strict", "lenient"]) field<HTMLInputElement>(name).checked = kept.has(name);
  }

  // Following a link within the page starts a new entry of the history.
  addEventListener("hashchange", keepOwn);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    if (target === group) return showGroup();
    if (target === example) return showExample();
    hasTyped ||= target === task || target === groundTruth || target === completion;
    scoreOwn();
    keepOwn();
  });
  take.addEventListener("click", () => {
    takeProblem(chosen()!);
    completion.value ||= chosen()!.completion;
    hasTyped = true;
    scoreOwn();
    keepOwn();
  });
  fill(group, optionsFor(groups));
  form.querySelector<HTMLElement>(".example")!.hidden = groups.length === 0;
  form.hidden = false;
  restoreOwn();
  showGroup();
}
