"""What `sft` teaches, under every chat template that TRL ships."""

import re
from pathlib import Path

import pytest
import trl
from support import CHAT_TEMPLATE, byte_tokenizer, case_of, full_marks
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import LlamaConfig, PreTrainedTokenizerFast
from trl.chat_template_utils import get_chat_template_end_of_turn_token_id

from crosstrain_rewards import compute_score, sample
from crosstrain_trainer.open_models.chat_format import IGNORED, ChatFormat
from crosstrain_trainer.open_models.prompts import encode_solved
from crosstrain_trainer.protocol.errors import InputError

SHIPPED = Path(trl.__file__).with_name("chat_templates").glob("*.jinja")
TEMPLATES = {file.stem: file.read_text() for file in sorted(SHIPPED) if not file.stem.endswith("_training")}
# These take each message as a list of parts, and show nothing of plain text.
FOR_IMAGES = ["idefics2", "idefics3", "llava_next", "smolvlm"]
MARKER = re.compile(r"<\|\w+\|>|<｜[\w▁]+｜>|<\|\w+>|<\w+\|>|<(?:start|end)_of_\w+>|</assistant>")
PROBLEM = sample("omega/gcd")[0]


def tokenizer_with(template):
    tokenizer = byte_tokenizer()
    tokenizer.add_special_tokens(["<bos>", "<eos>", *MARKER.findall(template)])
    return PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, bos_token="<bos>", eos_token="<eos>", chat_template=template
    )


def row_of(*turns, style="none"):
    *prompt, (_, solution) = turns
    messages = [{"role": role, "content": content} for role, content in prompt]
    return {
        "data_source": "chats",
        "prompt": messages,
        "solution": solution,
        "reward_model": {"style": style},
    }


def learnt_pieces(chat, sequences):
    marked = [label for sequence in sequences for label in sequence.labels]
    text = "".join("\0" if label == IGNORED else chat.tokenizer.decode([label]) for label in marked)
    return re.findall("[^\0]+", text)


@pytest.fixture(scope="module", params=sorted(TEMPLATES.keys() - FOR_IMAGES))
def chat(request):
    """As a base model, which stops only on its own end of text."""
    tokenizer = tokenizer_with(TEMPLATES[request.param])
    return ChatFormat(tokenizer, [tokenizer.eos_token_id])


@pytest.mark.parametrize("reasoning", ["", "<think>\nIt is not 1.\n</think>\n\n"])
def test_the_taught_text_earns_full_marks_and_ends_as_the_model_can(chat, reasoning):
    task, truth, solution = case_of(PROBLEM)
    (taught,) = chat.labelled(PROBLEM | {"solution": reasoning + solution})
    asked = chat.tokenizer.apply_chat_template(PROBLEM["prompt"], add_generation_prompt=True)["input_ids"]
    assert taught.tokens == asked + taught.learnt
    text = chat.reply_text(taught.learnt)
    assert compute_score(task, text, truth)["score"] == full_marks(PROBLEM)
    assert text.count("<think>") == text.count("</think>") <= 1
    assert taught.learnt[-1] == chat.tokenizer.eos_token_id


def test_a_chat_model_is_taught_the_end_of_turn_that_trl_stops_on(chat):
    end = get_chat_template_end_of_turn_token_id(chat.tokenizer) or chat.tokenizer.eos_token_id
    assert end in chat.ends
    assert ChatFormat(chat.tokenizer, [chat.tokenizer.eos_token_id, end]).end_of_reply == end


def test_the_loss_falls_on_each_assistant_turn_and_nothing_else(chat):
    turns = [("system", "Be brief."), ("user", "One?"), ("assistant", "First."), ("user", "Two?")]
    row = row_of(*turns, ("assistant", "Second."))
    sequences = chat.labelled(row)
    assert learnt_pieces(chat, sequences) == [
        f"{chat.reply_lead}{text}<eos>" for text in ("First.", "Second.")
    ]
    whole = chat.tokenizer.decode(sequences[-1].tokens)
    assert all(content in whole for _, content in turns)


@pytest.mark.parametrize("name", FOR_IMAGES)
def test_a_template_that_would_lose_the_prompt_is_refused(name):
    with pytest.raises(InputError, match="chat template"):
        ChatFormat(tokenizer_with(TEMPLATES[name]), [])


@pytest.mark.parametrize(
    ("name", "stops", "taught"),
    [
        ("qwen2_5", "<|im_end|>", "A<|im_end|>"),
        ("qwen3", "<|im_end|>", "A<|im_end|>"),
        ("qwen3_5_think", "<|im_end|>", "\n</think>\n\nA<|im_end|>"),
        ("llama3_1_v2", "<|eot_id|>", "A<|eot_id|>"),
        ("gptoss", "<|return|>", "<|channel|>final<|message|>A<|return|>"),
    ],
)
def test_replies_as_these_models_write_them(name, stops, taught):
    tokenizer = tokenizer_with(TEMPLATES[name])
    chat = ChatFormat(tokenizer, tokenizer.convert_tokens_to_ids(["<eos>", stops]))
    assert learnt_pieces(chat, chat.labelled(row_of(("user", "Q"), ("assistant", "A")))) == [taught]


@pytest.fixture
def chatml():
    tokenizer = tokenizer_with(CHAT_TEMPLATE)
    return ChatFormat(tokenizer, tokenizer.convert_tokens_to_ids(["<eos>", "<|im_end|>"]))


def test_rounds_share_a_sequence_and_the_assistant_may_speak_first(chatml):
    rounds = [("user", "Q"), ("assistant", "A"), ("user", "R"), ("assistant", "B")]
    assert len(chatml.labelled(row_of(*rounds))) == 1
    greeted = chatml.labelled(row_of(("assistant", "Hi"), *rounds))
    assert learnt_pieces(chatml, greeted) == [f"{text}<|im_end|>" for text in ("Hi", "A", "B")]


@pytest.mark.parametrize("has_start", [True, False])
def test_without_a_template_a_prompt_has_the_tokens_of_its_plain_text(has_start):
    pieces = ["<s>", "</s>", "▁", "x", "\n"]
    inner = Tokenizer(models.BPE({piece: index for index, piece in enumerate(pieces)}, []))
    inner.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme="first")
    if has_start:
        inner.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 0)])
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=inner, bos_token="<s>", eos_token="</s>")
    prompt = ChatFormat(tokenizer, [1]).prompt([{"role": "user", "content": "x x"}])
    assert prompt == tokenizer("x x\n\n")["input_ids"] == [0] * has_start + [2, 3, 2, 3, 4, 4]


@pytest.mark.parametrize("context", [4, 17, 64, 4096])
def test_what_passes_the_context_is_learnt_once_in_windows(chatml, context):
    config = LlamaConfig(max_position_embeddings=context)
    text = row_of(("assistant", "0123456789" * 30))
    assert learnt_pieces(chatml, chatml.labelled(text)) == [text["solution"] + "<eos>"]
    for row in (
        text,
        row_of(("user", "Q" * 90), ("assistant", "ab" * 40), ("user", "R"), ("assistant", "c")),
    ):
        (whole,), windows = chatml.labelled(row), encode_solved(row, config, chatml)
        assert [label for window in windows for label in window.learnt] == whole.learnt
        for window in windows:
            assert len(window.tokens) <= context
            assert all(
                label in (IGNORED, token) for token, label in zip(window.tokens, window.labels, strict=True)
            )


def test_a_problem_that_passes_the_context_is_refused(chatml):
    row = row_of(("user", "Q" * 90), ("assistant", "A"), style="rule")
    with pytest.raises(InputError, match="passes the model's context of 64"):
        encode_solved(row, LlamaConfig(max_position_embeddings=64), chatml)


@pytest.mark.parametrize("turns", [[("user", "Hi"), ("assistant", "Yo"), ("user", "Go")], []])
@pytest.mark.parametrize("start", ["One.", "<think>\nOne."])
def test_a_row_that_is_cut_at_its_horizon_teaches_the_start_of_the_whole_and_no_end(chat, turns, start):
    rest = "\nTwo.</think>Three." if "<think>" in start else "\nTwo."
    row = row_of(*turns, ("assistant", start + rest))
    whole = chat.labelled(row)[-1]
    by_steps = chat.labelled(row | {"solution": start, "horizon": {"rest": rest, "tokens": 0}})[-1]
    by_tokens = chat.labelled(row | {"horizon": {"rest": "", "tokens": 2}})[-1]
    for cut in (by_steps, by_tokens):
        assert len(cut.tokens) < len(whole.tokens) - 1
        assert (cut.tokens, cut.labels) == (whole.tokens[: len(cut.tokens)], whole.labels[: len(cut.tokens)])
    assert chat.tokenizer.decode(by_steps.tokens).endswith("One.")
