// What the chat templates of open models write around reasoning, tool use and turns. Letter case is ignored.

import { endOf } from "./markup.ts";

export type MarkerKind =
  | "reasoning"
  | "reasoningEnd"
  | "toolCall"
  | "toolReply"
  /** Closes a tool's call or reply. */
  | "toolEnd"
  | "turnEnd"
  /** The head of a message by the model, by a tool, or by the user or the system. */
  | "model"
  | "tool"
  | "other";

export interface Marker {
  kind: MarkerKind;
  /** Shared by a block's opener and its closer, so that no other closer ends the block. */
  pair?: string;
  /** Made of ordinary words, which reasoning or an answer may hold too. */
  isWords?: boolean;
  start: number;
  end: number;
}

type Meaning = Omit<Marker, "start" | "end">;

const tags = (names: string): string[] => names.split(" ").map((name) => `<${name}> </${name}>`);

/** An opener and its closer. A block with no closer lasts until the turn ends. */
const BLOCKS = {
  reasoning: [
    ...tags("think thinking thought reasoning scratchpad seed:think mm:think longcat_think"),
    "[think] [/think]", // Magistral
    "◁think▷ ◁/think▷", // Kimi
    "<|channel> <channel|>", // Gemma 4
    "<|start_thinking|> <|end_thinking|>", // Command
    "<|inner_prefix|> <|inner_suffix|>", // Apertus
    "<|begin_of_thought|> <|end_of_thought|>", // OpenThinker
  ],
  toolCall: [
    ...tags("tool_call tool_calls function_call function_calls seed:tool_call minimax:tool_call"),
    "<｜tool▁calls▁begin｜> <｜tool▁calls▁end｜>", // DeepSeek
    "<｜tool▁call▁begin｜> <｜tool▁call▁end｜>",
    "<|tool_calls_section_begin|> <|tool_calls_section_end|>", // Kimi
    "<|tool_call_begin|> <|tool_call_end|>",
    "<|tool_call_start|> <|tool_call_end|>", // LFM
    "<|tool_call> <tool_call|>", // Gemma 4
    "<|tool_call|> <|/tool_call|>", // Phi, Granite
    "<|start_action|> <|end_action|>", // Command
    "<|tools_prefix|> <|tools_suffix|>", // Apertus
    "<|python_tag|>", // Llama
    "[tool_calls]", // Mistral
  ],
  toolReply: [
    ...tags("tool_response tool_responses tool_result tool_output function_results observation interpreter"),
    "<｜tool▁outputs▁begin｜> <｜tool▁outputs▁end｜>", // DeepSeek
    "<｜tool▁output▁begin｜> <｜tool▁output▁end｜>",
    "[tool_results] [/tool_results]", // Mistral
    "<|tool_response> <tool_response|>", // Gemma 4
    "<|tool_response_start|> <|tool_response_end|>", // LFM
    "<|start_tool_result|> <|end_tool_result|>", // Command
    "<|tool_output_start|> <|tool_output_end|>", // Apertus
  ],
};

const SINGLES = {
  turnEnd: `<|im_end|> <|endoftext|> <|end_of_text|> <|eot_id|> <|eom_id|> <|eot|> <|eom|> <|end|> <|return|> <|call|>
    <｜end▁of▁sentence｜> <end_of_turn> <turn|> <eos> </s> <seed:eos> <|end_of_turn_token|> <|end_of_turn|>
    <|assistant_end|> <|end_of_msg|> <|role_end|> <end_of_utterance> [|endofturn|] [e~[`,
  model:
    "<|assistant|> <｜assistant｜> <|im_assistant|> <|chatbot_token|> <|assistant_start|> [|assistant|] [/inst]",
  tool: "<|observation|> <|tool|> <|tool_response|> [|tool|]",
  other: `<|user|> <|system|> <｜user｜> <|im_user|> <|im_system|> <|user_token|> <|system_token|> <|user_start|>
    [|user|] [inst]`,
};

const TOKENS = new Map<string, Meaning>();
for (const [kind, blocks] of Object.entries(BLOCKS) as [MarkerKind, string[]][]) {
  for (const block of blocks) {
    const [opener, closer] = block.split(" ") as [string, string?];
    TOKENS.set(opener, { kind, pair: closer });
    if (closer) TOKENS.set(closer, { kind: kind === "reasoning" ? "reasoningEnd" : "toolEnd", pair: closer });
  }
}
for (const [kind, tokens] of Object.entries(SINGLES) as [MarkerKind, string][]) {
  for (const token of tokens.split(/\s+/)) TOKENS.set(token, { kind });
}

/** These are followed by the name of a role. */
const HEAD = String.raw`(?:<\|(?:im_start|start_header_id|header_start|start_of_role|start)\|>|<\|turn>|<start_of_turn>|<seed:bos>|\]~b\]|<\|open\|>message role=") ?`;
/** The pair of gpt-oss's markers. */
export const CHANNEL = "channel";

/** Markers that are more than one token, each under a text that begins it. The first that matches counts. */
const PHRASES: Record<string, readonly (readonly [RegExp, Meaning | undefined])[]> = {
  "<": [
    // In gpt-oss's format a turn is several messages, of which only the final channel's is the reply.
    [/<\|channel\|>final\b(?:<\|message\|>)?/y, { kind: "reasoningEnd", pair: CHANNEL }],
    [/<\|channel\|>/y, { kind: "reasoning", pair: CHANNEL }],
    [/<\|end\|>(?=\s?<\|start\|>assistant)/y, undefined],
    [/<\|start\|>assistant/y, { kind: "model", pair: CHANNEL }],
    // Kimi
    [/<\|im_middle\|>\s{0,8}## Return of/y, { kind: "tool" }],
    [/<\|open\|>think<\|sep\|>/y, { kind: "reasoning", pair: "<|close|>" }],
    [/<\|close\|>think<\|sep\|>/y, { kind: "reasoningEnd", pair: "<|close|>" }],
    [/<\|open\|>tools<\|sep\|>/y, { kind: "toolCall" }],
  ],
  "]~b]": [],
  "[": [
    [/\[BEGIN FINAL RESPONSE\]/y, { kind: "reasoningEnd" }], // Apriel
  ],
  "◁": [],
  // Granite 3.2
  "Here is my ": [
    [/Here is my thought process:/y, { kind: "reasoning", pair: "response" }],
    [/Here is my response:/y, { kind: "reasoningEnd", pair: "response" }],
  ],
  // Qwen's mathematical models, and Gemma 3
  "```": [
    [/```(?:tool_)?outputs?\n/y, { kind: "toolReply", pair: "```", isWords: true }],
    [/```tool_code\n/y, { kind: "toolCall", pair: "```", isWords: true }],
    [/```/y, { kind: "toolEnd", pair: "```" }],
  ],
  // Trainers decode without special tokens, which leaves only the name of a role or a channel.
  "\nuser\n": [[/\nuser\n/y, { kind: "other", isWords: true }]],
  assistant: [
    [/assistantfinal/y, { kind: "reasoningEnd", pair: CHANNEL }],
    [/(?<=[\n.!?}>$])assistant\n/y, { kind: "model", isWords: true }],
  ],
  // A base model runs on into a dialogue of its own.
  "User:": [[/(?<=\n)User:/y, { kind: "other", isWords: true }]],
  "Human:": [[/(?<=[\n.])Human:/y, { kind: "other", isWords: true }]],
};
const LEADS = Object.keys(PHRASES).filter((lead) => lead !== "<");

const HEADS: readonly (readonly [RegExp, Meaning])[] = [
  [new RegExp(String.raw`${HEAD}(?:assistant|model|ai)\b`, "y"), { kind: "model" }],
  [new RegExp(`${HEAD}(?:tool|i?python|function|browser|environment|observation)`, "y"), { kind: "tool" }],
  [new RegExp(HEAD, "y"), { kind: "other" }],
];
const TOKEN = /<[/|｜a-z][^<>\s]{1,30}>|\[[/|A-Z][^[\]\s]{3,14}\]|\[e~\[|◁\/?think▷/iy;
const BARE_ANALYSIS = /^analysis(?![ a-z:,.])/;
const NAMING = / (?:tags?|blocks?|tokens?|elements?|sections?|markers?)\b(?! *<)/y;
const MAY_BE_PHRASE = /<[|s]|[^<[]|\[B/y;

function markerAt(text: string, start: number, lead: string): Marker | undefined {
  // Mathematics is full of both brackets, and answer tags are no markers.
  const second = text[start + 1]!;
  if ((lead === "<" || lead === "[") && (second <= "." || second === "a" || (second >= "0" && second <= "9")))
    return undefined;
  if (second === "/" && text[start + 2] === "a") return undefined;
  if (endOf(MAY_BE_PHRASE, text, start) >= 0) {
    for (const [pattern, meaning] of PHRASES[lead]!) {
      const end = endOf(pattern, text, start);
      if (end >= 0) return meaning && placed(meaning, start, end);
    }
    for (const [pattern, meaning] of HEADS) {
      const end = endOf(pattern, text, start);
      if (end >= 0) return placed(meaning, start, end);
    }
  }
  const end = endOf(TOKEN, text, start);
  const meaning = end < 0 ? undefined : TOKENS.get(text.slice(start, end).toLowerCase());
  return meaning && placed(meaning, start, end);
}

function placed({ kind, pair, isWords }: Meaning, start: number, end: number): Marker {
  return { kind, pair, isWords, start, end };
}

/** Whether a tag is spoken of, as in "`<think>`" or "the <answer> tags", and not used. */
export function isNamedOnly(text: string, start: number, end: number): boolean {
  if (text[end] === "`") return text[start - 1] === "`";
  return text[end] === " " && text[start + 1] !== "/" && endOf(NAMING, text, end) >= 0;
}

function collect(markers: Marker[], text: string, lead: string, from: number): void {
  for (let at = text.indexOf(lead, from); at >= 0; at = text.indexOf(lead, at + lead.length)) {
    const marker = markerAt(text, at, lead);
    if (marker && !isNamedOnly(text, at, marker.end)) markers.push(marker);
  }
}

/** In order. It searches for each lead natively, since a pattern run over the whole text is slow in QuickJS. */
export function findMarkers(text: string): Marker[] {
  const markers: Marker[] = [];
  collect(markers, text, "<", 0);
  const tagCount = markers.length;
  // Reasoning at the start is most of a long completion, and no other kind of marker counts inside it.
  const [first, second] = markers;
  const opensWithReasoning = first?.start === 0 && first.kind === "reasoning" && second?.pair === first.pair;
  for (const lead of LEADS) collect(markers, text, lead, opensWithReasoning ? second!.end : 0);
  if (text[0] === "a" && BARE_ANALYSIS.test(text))
    markers.push(placed({ kind: "reasoning", pair: CHANNEL }, 0, "analysis".length));
  return markers.length > tagCount ? markers.sort((a, b) => a.start - b.start) : markers;
}
