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
document.querySelectorAll<HTMLElement>(".copyable").forEach(addCopyButton);
document.querySelectorAll<HTMLFormElement>("form.viewer").forEach(startViewer);
