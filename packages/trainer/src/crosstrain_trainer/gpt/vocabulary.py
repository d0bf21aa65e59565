from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ..protocol.errors import InputError
from ..protocol.files import read_json_object

PAD = 0
START = 1
# In place of a target, where no loss falls.
IGNORED = -100
SPECIAL_TOKENS = ("<|pad|>", "<|bos|>", "<|unk|>")
# A vocabulary for any text begins with these. Bytes past ASCII are named as `tokenizers` names them.
FIXED_TEXT_TOKENS = (
    *SPECIAL_TOKENS,
    "<|reply|>",
    *(chr(byte) if byte < 0x80 else f"<0x{byte:02X}>" for byte in range(256)),
)
# There it stands between a prompt and its reply.
REPLY = 3


class Vocabulary:
    reads_any_text = False

    def __init__(self, tokens: Sequence[str]) -> None:
        self.tokens = list(tokens)
        self.ids = {token: index for index, token in enumerate(tokens)}

    def __len__(self) -> int:
        return len(self.tokens)

    def require_room(self, size: int) -> None:
        if len(self) > size:
            raise InputError(
                "vocabulary_mismatch",
                f"The tokenizer has {len(self)} tokens, and model.vocabulary is {size}. Raise it.",
            )

    def stop_ids(self, stop_tokens: Sequence[str]) -> list[int]:
        for token in stop_tokens:
            if token not in self.ids:
                raise InputError(
                    "vocabulary_mismatch", f"The tokenizer lacks `{token}`, which stopTokens names."
                )
        return [START, *(self.ids[token] for token in stop_tokens)]

    def words(self, ids: Iterable[int]) -> list[str]:
        """A start token ends a rollout, and is no part of its text."""
        return [self.tokens[index] for index in ids if index != START]

    def spell(self, ids: Sequence[int]) -> str:
        """With the special tokens."""
        return " ".join(self.tokens[index] for index in ids)

    def tokenizer_json(self) -> dict[str, Any]:
        model = {"type": "WordLevel", "vocab": self.ids, "unk_token": SPECIAL_TOKENS[-1]}
        return {"version": "1.0", "pre_tokenizer": {"type": "WhitespaceSplit"}, "model": model}


def vocabulary_of(tokens: Sequence[str]) -> Vocabulary:
    if tuple(tokens[: len(FIXED_TEXT_TOKENS)]) != FIXED_TEXT_TOKENS:
        return Vocabulary(tokens)
    # A model of traces runs without the `tokenizers` library.
    from .text_vocabulary import TextVocabulary

    return TextVocabulary(tokens)


def read_vocabulary(path: Path) -> Vocabulary:
    model = read_json_object(path).get("model")
    ids = model.get("vocab") if isinstance(model, dict) and model.get("type") == "WordLevel" else None
    if not isinstance(ids, dict) or any(type(index) is not int for index in ids.values()):
        raise InputError(
            "bad_file", f"{path} is not a WordLevel tokenizer. Use the one that `crosstrain build` wrote."
        )
    tokens = sorted(ids, key=ids.__getitem__)
    if [ids[token] for token in tokens] != list(range(len(tokens))) or tuple(tokens[:3]) != SPECIAL_TOKENS:
        raise InputError(
            "bad_file",
            f"{path} must number its tokens from 0 with no gap, starting with {' '.join(SPECIAL_TOKENS)}.",
        )
    return Vocabulary(tokens)
