"""A vocabulary for any text: every byte, and the phrases that the training text keeps repeating.

    Compute gcd(|9|2|, |4|1|4|). Show your work|, and put ...

Plain BPE would also join the letters and digits that differ from problem to problem, and a small model then
learns neither sums nor spelling. So BPE runs over whole words here, and only over those that recur. A task's
fixed instruction becomes a few tokens, and everything else is spelt out.
"""

import itertools
import json
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, trainers

from .vocabulary import FIXED_TEXT_TOKENS, REPLY, Vocabulary

# A stage keeps to the threads that it was given, and the library would take every core.
os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")

# The share of a task's rows in which a word must stand to be a token, and in which two must meet to be one.
WORD_SHARE, PHRASE_SHARE = 0.01, 0.1
FEWEST_ROWS = 4
MOST_PHRASES = 2048
# BPE sees each word as one character of this private-use plane.
FIRST_SYMBOL = 0xF0000

_WORDS = pre_tokenizers.Split(Regex(r"\p{L}+|[\s\S]"), "isolated")
_OUTSIDE_A_WORD = r"(?:(?<!\p{L})|(?!\p{L}))"

# Questions and replies in turn. The last reply may be empty.
Example = tuple[str, ...]


def _well_formed(text: str) -> str:
    """JSON can hold half of a surrogate pair, which is no character."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _longest_of(phrases: Sequence[str]) -> str:
    """A pattern for sorted phrases, as a trie, so that a match does not try each in turn."""
    branches = []
    for _, group in itertools.groupby(filter(None, phrases), key=lambda phrase: phrase[0]):
        alike = list(group)
        stem = os.path.commonprefix(alike)  # noqa: RUF071
        escaped = "".join(f"\\x{{{ord(char):x}}}" for char in stem)
        branches.append(escaped + _longest_of([phrase[len(stem) :] for phrase in alike]))
    return f"(?:{'|'.join(branches)}){'?' if '' in phrases else ''}" if branches else ""


class TextVocabulary(Vocabulary):
    """The tokens alone settle how it reads, so a model's file needs to hold nothing more."""

    reads_any_text = True

    def __init__(self, tokens: Sequence[str]) -> None:
        super().__init__(tokens)
        phrases = sorted(phrase for phrase in self.tokens[len(FIXED_TEXT_TOKENS) :] if phrase[1:])
        known = f"{_OUTSIDE_A_WORD}{_longest_of(phrases) or '(?!)'}{_OUTSIDE_A_WORD}"
        self.tokenizer = Tokenizer(models.BPE(self.ids, [], byte_fallback=True, ignore_merges=True))
        self.tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(rf"{known}|[\s\S]"), "isolated")
        self.tokenizer.decoder = decoders.Sequence([decoders.ByteFallback(), decoders.Fuse()])

    def encode(self, texts: Iterable[str]) -> list[list[int]]:
        return [each.ids for each in self.tokenizer.encode_batch_fast(list(map(_well_formed, texts)))]

    def stop_ids(self, stop_tokens: Sequence[str]) -> list[int]:
        """It ends a reply with the start token alone."""
        return super().stop_ids(())

    def words(self, ids: Iterable[int]) -> list[str]:
        """The whole text as one word, since its tokens hold their own spaces."""
        return [self.tokenizer.decode([index for index in ids if index > REPLY])]

    def tokenizer_json(self) -> dict[str, Any]:
        return dict(json.loads(self.tokenizer.to_str()))

    def spell(self, ids: Sequence[int]) -> str:
        return str(self.tokenizer.decode(list(ids)))


def _stands_alone(word: str) -> bool:
    """Digits and lone letters are a problem's data, however common they are."""
    return len(word) == 1 and word.isalnum()


def _phrases_of(examples: Sequence[Example]) -> set[str]:
    rows = [
        [[word for word, _ in _WORDS.pre_tokenize_str(_well_formed(text))] for text in example]
        for example in examples
    ]
    counts = Counter(word for row in rows for word in set(itertools.chain(*row)))
    common = sorted(
        word for word, count in counts.items() if count >= max(FEWEST_ROWS, WORD_SHARE * len(rows))
    )
    symbols = {
        word: chr(FIRST_SYMBOL + index) for index, word in enumerate(common) if not _stands_alone(word)
    }
    joiner = Tokenizer(models.BPE())
    joiner.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    joiner.train_from_iterator(
        ("".join(symbols.get(word, " ") for word in words) for row in rows for words in row),
        trainers.BpeTrainer(
            min_frequency=max(FEWEST_ROWS, int(PHRASE_SHARE * len(rows))), show_progress=False
        ),
    )
    spelling = {ord(symbol): word for word, symbol in symbols.items()}
    return {*common, *(phrase.translate(spelling) for phrase in joiner.get_vocab())}


def fit_vocabulary(tasks: Sequence[Sequence[Example]]) -> TextVocabulary:
    """Each task is fitted apart, so neither their order nor their shares of a mix can change the result."""
    candidates = set().union(*map(_phrases_of, tasks)).difference(FIXED_TEXT_TOKENS)
    trial = TextVocabulary([*FIXED_TEXT_TOKENS, *sorted(candidates)])
    texts = (text for examples in tasks for example in examples for text in example)
    # Most candidates are only steps toward a longer phrase.
    uses = Counter(index for ids in trial.encode(texts) for index in ids if index >= len(FIXED_TEXT_TOKENS))
    kept = sorted(uses, key=lambda index: (-uses[index], index))[:MOST_PHRASES]
    return TextVocabulary([*FIXED_TEXT_TOKENS, *(trial.tokens[index] for index in kept)])
