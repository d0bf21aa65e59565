"""How a model's conversations are written as tokens, under its own chat template. It needs no PyTorch."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from jinja2 import TemplateError

from ..protocol.errors import InputError
from ..protocol.horizon import tokens_within, whole_solution
from .rows import Row

Message = dict[str, str]

# For a model that has no chat template.
PLAIN_TEMPLATE = "{% for message in messages %}{{ message['content'] }}\n\n{% endfor %}"
THINK, END_THINK = "<think>", "</think>"
# The label of a token that takes no loss.
IGNORED = -100

_QUESTION = {"role": "user", "content": "crosstrain question"}
_REPLY = {"role": "assistant", "content": "crosstrain reply"}


@dataclass(frozen=True)
class Labelled:
    """Tokens, each with itself as its label where the loss falls on it."""

    tokens: list[int]
    labels: list[int]

    @property
    def learnt(self) -> list[int]:
        return [label for label in self.labels if label != IGNORED]


def replies_of(row: Row) -> list[str]:
    return [turn["content"] for turn in row["prompt"] if turn["role"] == "assistant"] + [row["solution"]]


def _start_text(tokenizer: Any) -> str:
    """What the tokenizer puts before plain text. SentencePiece adds its space only at the very start."""
    wanted, start = tokenizer("x")["input_ids"], tokenizer.bos_token
    if start is None or wanted[0] != tokenizer.bos_token_id:
        return ""
    unspaced = tokenizer(f"{start}x", add_special_tokens=False)["input_ids"]
    return str(start) if unspaced == wanted[: len(unspaced)] else f"{start} "


def _system_in_user_turns(messages: Sequence[Message]) -> list[Message]:
    folded: list[Message] = []
    joins = False
    for message in messages:
        role = "user" if message["role"] == "system" else message["role"]
        if role == "user" and folded and folded[-1]["role"] == role and (joins or role != message["role"]):
            folded[-1] = {"role": role, "content": f"{folded[-1]['content']}\n\n{message['content']}"}
        else:
            folded.append({**message, "role": role})
        joins = message["role"] == "system"
    return folded


class ChatFormat:
    """`listed_ends` are the tokens that the model's own configuration stops on."""

    def __init__(self, tokenizer: Any, listed_ends: Sequence[int]) -> None:
        self.tokenizer = tokenizer
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
        self.start_text = "" if tokenizer.chat_template else _start_text(tokenizer)
        tokenizer.chat_template = tokenizer.chat_template or self.start_text + PLAIN_TEMPLATE
        self._shown_roles: dict[tuple[str, ...], bool] = {}

        asked, answered = self._render([_QUESTION]), self._render([_QUESTION, _REPLY], asks=False)
        if _QUESTION["content"] not in asked:
            raise InputError("bad_prompt", "The model's chat template leaves out messages of plain text.")
        before, _, after = answered.partition(_REPLY["content"])
        # Without that marker, a reply that is cut off has no reasoning to find.
        self.opened_reasoning = THINK if asked.rstrip().endswith(THINK) else ""
        self.reply_lead = self._lead(asked, before[len(asked) :] if before.startswith(asked) else "")

        added = set(tokenizer.get_added_vocab().values())
        closing = [token for token in reversed(self.encode(after)) if tokenizer.decode([token]).strip()]
        # TRL's GRPO stops on this token, whether or not the model lists it.
        self.end_of_turn: int = closing[0] if closing and closing[0] in added else tokenizer.eos_token_id
        self.ends = sorted({self.end_of_turn, tokenizer.eos_token_id, *listed_ends} - {None})
        # A base model may ship a template whose tokens it never met. Their rows of the head are all but
        # equal, and LoRA leaves the head alone, so only an end that the model already has can be taught.
        known = [token for token in listed_ends if token in added] or [tokenizer.eos_token_id]
        self.end_of_text: int = tokenizer.eos_token_id if tokenizer.eos_token_id in known else known[0]
        self.end_of_reply: int = next((token for token in closing if token in known), self.end_of_text)

    def _lead(self, asked: str, templated: str) -> str:
        """What a reply must begin with before its text counts as one. `templated` is the template's own."""
        if self.opened_reasoning:
            usual = f"\n{END_THINK}\n\n" if asked.endswith("\n") else END_THINK
            return templated if END_THINK in templated else usual
        # A header such as gpt-oss's final channel is needed. An empty reasoning block is not.
        return templated if templated.replace(THINK, "").replace(END_THINK, "").strip() else ""

    def _render(self, messages: Sequence[Message], *, asks: bool = True) -> str:
        try:
            return str(
                self.tokenizer.apply_chat_template(list(messages), add_generation_prompt=asks, tokenize=False)
            )
        except (TemplateError, TypeError) as error:
            raise InputError("bad_prompt", f"The model's chat template refuses a prompt: {error}") from error

    def encode(self, text: str) -> list[int]:
        return list(self.tokenizer(text, add_special_tokens=False, verbose=False)["input_ids"])

    def _shows_every_turn(self, roles: tuple[str, ...]) -> bool:
        if roles not in self._shown_roles:
            turns = [{"role": role, "content": f"turn {place}."} for place, role in enumerate(roles)]
            try:
                text = self._render(turns)
            except InputError:
                text = ""
            self._shown_roles[roles] = all(turn["content"] in text for turn in turns)
        return self._shown_roles[roles]

    def messages(self, prompt: Sequence[Message]) -> list[Message]:
        """Where the template would refuse or drop a system turn, the user says it."""
        roles = tuple(message["role"] for message in prompt)
        if "system" in roles and not self._shows_every_turn(roles):
            return _system_in_user_turns(prompt)
        return list(prompt)

    def prompt(self, messages: Sequence[Message]) -> list[int]:
        # Templates need a turn, also where the assistant opens the conversation.
        return self.encode(self._render(self.messages(messages) or [{"role": "user", "content": ""}]))

    def _reply(self, text: str, whole: str) -> list[int]:
        """`text` is the `whole` reply, or its start."""
        if self.opened_reasoning and END_THINK in whole:
            return self.encode(text.lstrip().removeprefix(THINK).lstrip())
        return self.encode(self.reply_lead + text)

    def _solution(self, row: Row) -> list[int]:
        whole = whole_solution(row)
        encode = partial(self._reply, whole=whole) if row["prompt"] else self.encode
        tokens = encode(whole)
        kept = tokens_within(row, tokens, encode)
        if kept is None:
            return [*tokens, self.end_of_reply if row["prompt"] else self.end_of_text]
        return tokens[: max(1, kept)]

    def labelled(self, row: Row) -> list[Labelled]:
        """Each assistant turn follows the very tokens that it would be sampled after.

        Turns share a sequence where those tokens extend it. Many templates word a past turn otherwise than
        the last, and then each turn takes a sequence of its own.
        """
        if not row["prompt"]:
            start = self.tokenizer.bos_token_id
            text = self._solution(row)
            return [Labelled([self.end_of_text if start is None else start, *text], [IGNORED, *text])]
        turns = [*row["prompt"], {"role": "assistant", "content": row["solution"]}]
        sequences: list[Labelled] = []
        for place, turn in enumerate(turns):
            if turn["role"] != "assistant":
                continue
            prompt, said = self.prompt(turns[:place]), turn["content"]
            reply = (
                self._solution(row) if turn is turns[-1] else [*self._reply(said, said), self.end_of_reply]
            )
            extends = sequences and prompt[: len(sequences[-1].tokens)] == sequences[-1].tokens
            labels = sequences.pop().labels if extends else []
            sequences.append(
                Labelled(prompt + reply, labels + [IGNORED] * (len(prompt) - len(labels)) + reply)
            )
        return sequences

    def reply_text(self, tokens: Sequence[int]) -> str:
        """Other special tokens stay: some models mark their reasoning with them, which rewards skip."""
        silent = {*self.ends, self.tokenizer.pad_token_id}
        return self.opened_reasoning + str(self.tokenizer.decode([t for t in tokens if t not in silent]))
