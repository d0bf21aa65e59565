import pytest
import torch
from test_chats import CHAT, TEXT
from test_text import MODEL, ROWS, Desk
from transformers import AutoModelForCausalLM, AutoTokenizer

from crosstrain_trainer.checks import toy
from crosstrain_trainer.gpt.attention import read_rows
from crosstrain_trainer.gpt.spec import ModelSize
from crosstrain_trainer.gpt.text_rows import encode_row
from crosstrain_trainer.gpt.to_transformers import write_for_transformers
from crosstrain_trainer.gpt.weights import read_model


@torch.no_grad()
def assert_same_logits(model, folder, ids):
    rows = torch.tensor([ids])
    theirs = AutoModelForCausalLM.from_pretrained(folder)(rows).logits[0]
    assert theirs.std() > 0.1
    torch.testing.assert_close(theirs, model.logits(read_rows(model, [rows])), atol=1e-4, rtol=0)


def test_a_trained_stage_loads_with_its_chat_template_and_gives_our_logits(tmp_path):
    Desk(tmp_path).run("sft", "out", model=MODEL | {"context": 96}, train=ROWS, steps=60, batchTokens=64)
    model, folder = read_model(tmp_path / "out/model.safetensors"), tmp_path / "out/transformers"
    tokenizer = AutoTokenizer.from_pretrained(folder)
    messages = [*CHAT["prompt"], {"role": "user", "content": "Please say 世."}]
    ids = tokenizer.apply_chat_template(messages, add_generation_prompt=True)["input_ids"]
    assert ids == encode_row({"prompt": messages, "solution": ""}, model.vocabulary)[0]
    assert tokenizer.decode(tokenizer(TEXT)["input_ids"], skip_special_tokens=True) == TEXT
    assert_same_logits(model, folder, ids)


@pytest.mark.parametrize("gain", [0.7, 1, 1.44, 2])
def test_a_model_of_traces_loads_at_any_attention_gain(tmp_path, gain):
    model = toy.random_model(ModelSize(**MODEL, vocabulary=32, attention_gain=gain), 20)
    write_for_transformers(model, tmp_path)
    ids = AutoTokenizer.from_pretrained(tmp_path)("7 19\n3 4 4 12")["input_ids"]
    assert ids == [1, 7, 19, 3, 4, 4, 12]
    assert_same_logits(model, tmp_path, ids)
