import type { Catalog } from "@crosstrain/catalog";
import { advicePage } from "./advice-page.ts";
import { Gallery } from "./components.ts";
import { datasetPage } from "./dataset-page.ts";
import { type Page, renderDocument } from "./document.ts";
import { matrixPage } from "./matrix-page.ts";
import { probePage } from "./probe-page.ts";
import type { Subject } from "./read-source.ts";
import { sideBySidePage } from "./side-by-side-page.ts";
import { studyPage } from "./study-page.ts";
import { theoryPage } from "./theory-page.ts";

export interface Report {
  /** One page that opens offline. */
  html: string;
  /** The page's figures as SVG documents, by file name. */
  figures: Record<string, string>;
}

function pageOf(subject: Subject, gallery: Gallery, catalog: Catalog): Page | Promise<Page> {
  switch (subject.format) {
    case "crosstrain-study-results":
      return studyPage(subject, gallery, catalog);
    case "crosstrain-advice":
      return advicePage(subject, gallery);
    case "crosstrain-probe-advice":
      return probePage(subject, gallery);
    case "crosstrain-transfer-matrix":
      return matrixPage(subject, gallery);
    case "crosstrain-theory":
      return theoryPage(subject, gallery);
    case "dataset":
      return datasetPage(subject.folder, gallery, catalog);
    case "side-by-side":
      return sideBySidePage(subject.studies, gallery);
  }
}

export async function renderSubject(
  subject: Subject,
  catalog: Catalog,
  onNotice?: (message: string) => void,
): Promise<Report> {
  const gallery = new Gallery();
  const page = await pageOf(subject, gallery, catalog);
  for (const note of page.notes ?? []) onNotice?.(note);
  return { html: await renderDocument(page), figures: gallery.files };
}
