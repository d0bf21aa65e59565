import { advicePage } from "./advice-page.ts";
import { Gallery } from "./components.ts";
import { datasetPage } from "./dataset-page.ts";
import { type Page, renderDocument } from "./document.ts";
import type { Subject } from "./read-source.ts";
import { studyPage } from "./study-page.ts";
import { theoryPage } from "./theory-page.ts";

export interface Report {
  /** One page that opens offline. */
  html: string;
  /** The page's figures as SVG documents, by file name. */
  figures: Record<string, string>;
}

function pageOf(subject: Subject, gallery: Gallery): Page | Promise<Page> {
  switch (subject.format) {
    case "crosstrain-study-results":
      return studyPage(subject, gallery);
    case "crosstrain-advice":
      return advicePage(subject, gallery);
    case "crosstrain-theory":
      return theoryPage(subject, gallery);
    case "dataset":
      return datasetPage(subject.folder, gallery);
  }
}

export async function renderSubject(subject: Subject): Promise<Report> {
  const gallery = new Gallery();
  const html = await renderDocument(await pageOf(subject, gallery));
  return { html, figures: gallery.files };
}
