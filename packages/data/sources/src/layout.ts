/** Which of a file's columns plays which part. */
import { InputError, quote } from "@crosstrain/core";
import { foundNames, plainName, type RecordShape } from "@crosstrain/files";
import type { FileSource } from "./source-schema.ts";

const words = (text: string): string[] => text.trim().split(/\s+/).map(plainName);

/** The usual names of each role, in order of precedence. */
const USUAL = {
  messages: words("messages conversations conversation chat dialog dialogue"),
  system: words("system system_prompt system_message"),
  choices: words("choices choices.text options endings"),
  reply: words(`solution completion response output reply assistant chosen outputs generated_solution
    long_answer targets summary highlights`),
  answer: words(`reward_model.ground_truth ground_truth final_answer answer answer_key expected_answer
    correct_answer gold_answer gold target label answers.text answers`),
  text: words("text content"),
};

/** Every one of these that a row has goes into the user's turn, in this order. */
const QUESTION = words(`instruction instructions prompt context passage paragraph article document story
  sentence question problem query user input inputs`);

/** Names of replies and answers that also have other uses. */
const DOUBTFUL = words("target targets label summary");

/** These say nothing that a model needs in order to answer, or they give the answer away. */
const METADATA = new RegExp(
  `^(?:${words(`# id uid uuid guid idx index no row hash data_source dataset split subset ability level difficulty
    url link license model generator timestamp created_at rating weight tokens num_tokens n_tokens token_count note
    notes rejected explanation rationale reasoning original_question choices.label answers.answer_start`).join(
    "|",
  )}|` + "unnamed\\d*|indexlevel\\d+|(?:extrainfo|rewardmodel|meta|score).*)$",
);
const IDENTIFIER = /[_\s.-](?:id|idx|index|hash|score|url)$|[a-z](?:Id|ID)$/;

const USUALLY_METADATA =
  words(`source src origin task task_type type kind category categories subject topic domain
  grade language lang title author date time length key comment comments tag tags`);

/** Such a column is taken for part of the question only where its values show it to be one. */
export const isUsuallyMetadata = (name: string): boolean => USUALLY_METADATA.includes(plainName(name));

/** A choice in a column of its own: `A`, `option_a` or `choice1`. */
const ONE_CHOICE = /^(?:(?:option|choice|op)([a-j]|\d)|([a-j]))$/;

const PLACEHOLDER = /\{\{|\}\}|\{([^{}]+)\}/g;

/** The file's own names for each role. A role of one column has its candidates, of which a row's first filled one counts. */
export type Columns = Record<keyof typeof USUAL | "question" | "unknown" | "doubtful", string[]> & {
  /** The column of each of the template's placeholders. */
  placeholders: Map<string, string>;
  /** The choices' own labels, as ARC has them. */
  labels?: string;
  /** The choices stand in a column each. */
  isSpread: boolean;
  isPlainText: boolean;
};

/** Fills `{column}`. `{{` and `}}` are braces. */
export function fillTemplate(template: string, valueOf: (name: string) => string): string {
  return template.replace(PLACEHOLDER, (all, name?: string) =>
    name === undefined ? all[0]! : valueOf(name),
  );
}

const MAX_REMEMBERED = 1000;

export class Layout implements RecordShape {
  private readonly source: FileSource;
  private readonly placeholders: string[];
  private readonly remembered = new Map<string, Columns & { absent?: string }>();

  constructor(source: FileSource) {
    this.source = source;
    this.placeholders = [...(source.prompt ?? "").matchAll(PLACEHOLDER)].flatMap(([, name]) => name ?? []);
  }

  private match(names: readonly string[]): Columns & { absent?: string } {
    const { columns: chosen = {}, prompt: template, ignore = [] } = this.source;
    const free = new Set(names.filter((name) => plainName(name) !== ""));
    let absent: string | undefined;
    const find = (wanted: string): string | undefined =>
      names.includes(wanted) ? wanted : names.find((name) => plainName(name) === plainName(wanted));
    const claim = (wanted: string): string[] => {
      const name = find(wanted);
      if (name === undefined) absent ??= wanted;
      else free.delete(name);
      return name === undefined ? [] : [name];
    };
    const usual = (plain: readonly string[]): string[] =>
      plain.flatMap((wanted) => [...free].filter((name) => plainName(name) === wanted)).flatMap(claim);

    for (const name of free)
      if (ignore.some((other) => name === find(other) || name.startsWith(`${other}.`))) free.delete(name);
    const named = new Map(
      Object.entries(chosen).map(([role, wanted]) => [role, [wanted].flat().flatMap(claim)]),
    );
    const placeholders = new Map(
      this.placeholders
        .filter((wanted) => wanted !== "source" || find(wanted))
        .flatMap((wanted) => claim(wanted).map((name) => [wanted, name] as const)),
    );
    // Whoever says what the question is has said all of it.
    const isStated = template !== undefined || named.has("prompt") || named.has("text");
    const role = (name: keyof typeof USUAL): string[] =>
      named.get(name) ?? (named.has("text") || (isStated && name === "messages") ? [] : usual(USUAL[name]));
    // Without an `assistant` beside it, a `user` is an author.
    const asks = QUESTION.filter((name) => name !== "user" || find("assistant"));
    const columns = {
      messages: role("messages"),
      system: role("system"),
      question: named.get("prompt") ?? (isStated ? [] : usual(asks)),
      choices: role("choices"),
      reply: role("reply"),
      answer: role("answer"),
      text: isStated ? (named.get("text") ?? []) : role("text"),
    };
    const { messages, question, reply, answer } = columns;
    const spread = [...free].filter((name) => ONE_CHOICE.test(plainName(name)));
    // Columns `a` and `b` are more often operands.
    const isSpread = !isStated && columns.choices.length === 0 && spread.length > 2;
    if (isSpread) columns.choices = spread.toSorted().flatMap(claim);
    const unknown = [...free].filter((name) => !METADATA.test(plainName(name)) && !IDENTIFIER.test(name));
    return {
      ...columns,
      placeholders,
      labels: find("choices.label"),
      isSpread: isSpread || (named.get("choices")?.length ?? 0) > 1,
      isPlainText: columns.text.length > 0 && [messages, question, reply, answer].flat().length === 0,
      unknown: isStated ? [] : unknown,
      doubtful: [...reply, ...answer].filter(
        (name) => DOUBTFUL.includes(plainName(name)) && !Object.values(chosen).includes(name),
      ),
      absent,
    };
  }

  private matched(names: readonly string[]): Columns & { absent?: string } {
    const key = names.join("\0");
    const columns = this.remembered.get(key) ?? this.match(names);
    if (this.remembered.size < MAX_REMEMBERED) this.remembered.set(key, columns);
    return columns;
  }

  /** Throws where these columns give no prompt and no text. */
  columnsIn(names: readonly string[]): Columns {
    const columns = this.matched(names);
    if (!this.isWhole(columns)) throw new InputError(this.whyUnfit(names));
    return columns;
  }

  private isWhole({ absent, messages, question, text, reply }: Columns & { absent?: string }): boolean {
    const hasPrompt = this.source.prompt !== undefined || messages.length + question.length + text.length > 0;
    return absent === undefined && (hasPrompt || reply.includes("chosen"));
  }

  knownIn(names: readonly string[]): number {
    const { messages, system, question, reply, answer, text, placeholders } = this.matched(names);
    return [messages, system, question, reply, answer, text].flat().length + placeholders.size;
  }

  fits(names: readonly string[]): boolean {
    return this.isWhole(this.matched(names));
  }

  whyUnfit(names: readonly string[]): string {
    const { absent } = this.matched(names);
    const header = this.source.header ? "" : " If the table has no header, name its columns with `header`.";
    return absent === undefined
      ? `No prompt column (or question, messages, instruction, text). ${foundNames(names)} ` +
          `Say which it is with \`columns\`, or give a template as \`prompt\`.${header}`
      : `No column is named ${quote(absent)}. ${foundNames(names)}${header}`;
  }
}
