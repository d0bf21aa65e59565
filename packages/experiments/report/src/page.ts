/** The script inside every report. It is bundled on its own, and runs in the reader's browser. */
import { startViewer } from "./viewer-script.ts";

function startChooser(chooser: Element): void {
  const select = chooser.querySelector("select")!;
  const panels = chooser.querySelectorAll<HTMLElement>(":scope > .panel");
  const show = (): void => panels.forEach((panel, i) => (panel.hidden = i !== select.selectedIndex));
  select.addEventListener("change", show);
  show();
}

function addSaveButton(figure: HTMLElement): void {
  const button = Object.assign(document.createElement("button"), {
    className: "save",
    textContent: "Save as SVG",
  });
  button.addEventListener("click", () => {
    const source = new XMLSerializer().serializeToString(figure.querySelector("svg")!);
    const href = URL.createObjectURL(new Blob([source], { type: "image/svg+xml" }));
    Object.assign(document.createElement("a"), { href, download: figure.dataset.file }).click();
  });
  figure.append(button);
}

/** Fades every line but one seed's, which the reader picks from a list, or by its line or name. */
function addSeedPicker(figure: HTMLElement): void {
  const marks = [...figure.querySelectorAll("[class^=seed-]")].map((mark) => ({
    mark,
    seed: mark.classList[0]!.replace("seed-", ""),
  }));
  const seeds = [...new Set(marks.map(({ seed }) => seed))].sort((a, b) => Number(a) - Number(b));
  if (seeds.length < 2) return;
  const select = document.createElement("select");
  select.append(new Option("All", ""), ...seeds.map((seed) => new Option(seed)));
  const follow = (picked: string): void => {
    select.value = picked;
    for (const { mark, seed } of marks) {
      mark.classList.toggle("picked", seed === picked);
      mark.classList.toggle("faded", picked !== "" && seed !== picked);
    }
  };
  select.addEventListener("change", () => follow(select.value));
  for (const { mark, seed } of marks)
    mark.addEventListener("click", () => follow(select.value === seed ? "" : seed));
  const label = Object.assign(document.createElement("label"), { className: "choice" });
  label.append("Follow a seed", select);
  figure.before(label);
}

function addCopyButton(text: HTMLElement): void {
  const button = Object.assign(document.createElement("button"), { className: "link", textContent: "Copy" });
  button.addEventListener("click", () => {
    // Where a browser keeps its clipboard from the page, the text stays selected for the reader to copy.
    getSelection()!.selectAllChildren(text);
    navigator.clipboard?.writeText(text.textContent).then(
      () => (button.textContent = "Copied"),
      () => (button.textContent = "Selected"),
    );
  });
  text.after(button);
}

document.body.classList.add("live");
document.querySelectorAll(".chooser").forEach(startChooser);
document.querySelectorAll<HTMLElement>("figure[data-file]").forEach(addSaveButton);
document.querySelectorAll("figure").forEach(addSeedPicker);
document.querySelectorAll<HTMLElement>(".copyable").forEach(addCopyButton);
document.querySelectorAll<HTMLFormElement>("form.viewer").forEach(startViewer);
