import { InputError, quote } from "@crosstrain/core";
import { LICENCES } from "./licences.ts";
import { fenced, plain } from "./markdown.ts";

/** What the publisher says on any card. */
export interface CardOptions {
  /** `OWNER/NAME`. */
  repo: string;
  /** The Hub's id for it. Default `apache-2.0`, or `other` with imported rows. */
  license?: string;
  /** Default: made from the tasks, or the study's question. */
  title?: string;
  /** The web address at which readers find the code, plug-ins included. */
  link?: string;
}

export const DEFAULT_LICENSE = "apache-2.0";

const REPO_NAME = /^\w(?:[\w.-]{0,94}\w)?\/\w(?:[\w.-]{0,94}\w)?$/;

export function checkCardOptions({ repo, license = DEFAULT_LICENSE, link }: CardOptions): void {
  if (!REPO_NAME.test(repo) || /--|\.\.|\.git$/.test(repo)) {
    throw new InputError(
      `${quote(repo)} is not a repository's name. Give OWNER/NAME, in letters, digits, -, _ and dots.`,
    );
  }
  if (!LICENCES.includes(license)) {
    const stem = license.toLowerCase().match(/^[a-z]{2,}/)?.[0] ?? " ";
    const near = LICENCES.filter((id) => id.startsWith(stem));
    throw new InputError(
      `${quote(license)} is not a licence id of the Hub. Give one such as ${near.join(", ") || "mit, cc-by-4.0"}, or other.`,
    );
  }
  if (link !== undefined && !(/^https?:\/\//.test(link) && URL.canParse(link)))
    throw new InputError(`${quote(link)} is not a web address. Begin it with https://.`);
}

/** A sentence, if there is a link. */
export function codeLink({ link }: CardOptions): string {
  return link === undefined ? "" : ` The code is at <${new URL(link).href}>.`;
}

const BIBTEX = `@inproceedings{nguyen2026why,
  title     = {Why is {A+B} Better Than {B}? A Simple Graph Perspective on Task Transfer},
  author    = {Nguyen, Dang and Huang, Jianhao and Payani, Ali and Mirzasoleiman, Baharan},
  booktitle = {FoGen 2026: Foundations of Deep Generative Models, an ICML 2026 workshop},
  year      = {2026}
}`;

/** `terms` are further paragraphs on the licence. */
export function licenceAndCitation(license: string, terms: string[] = []): string[] {
  return [
    "## Licence",
    `The licence is ${plain(license)}.`,
    ...terms,
    "## Citation",
    "crosstrain implements the methods of this paper. Please cite it.",
    fenced("bibtex", BIBTEX),
  ];
}
