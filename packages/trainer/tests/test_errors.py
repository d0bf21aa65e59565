import json

import pyarrow as pa
import pytest
import torch

from crosstrain_trainer.checks import toy
from crosstrain_trainer.gpt import loop
from crosstrain_trainer.gpt.preflight import check
from crosstrain_trainer.gpt.spec import read_spec
from crosstrain_trainer.gpt.vocabulary import Vocabulary, read_vocabulary
from crosstrain_trainer.gpt.weights import read_tensors
from crosstrain_trainer.protocol.errors import StageError
from crosstrain_trainer.protocol.run_folder import claim_folder


def failure(workshop, stage, **keys):
    with pytest.raises(StageError) as caught:
        workshop.run(stage, **keys)
    return f"{caught.value.exit_status} {caught.value.code}: {caught.value}"


def changed_problems(workshop, **columns):
    rows = pa.ipc.open_stream(workshop.data / toy.PROBLEMS_FILE).read_all().to_pylist()
    rows[2] |= columns
    toy.write_arrow(workshop.folder / "changed.arrow", rows)
    return [{"files": ["changed.arrow"]}]


@pytest.mark.parametrize(
    ("stage", "keys", "message"),
    [
        ("rl", {"stpes": 3}, "stpes is not a key. Did you mean steps?"),
        ("rl", {"steps": 2.5}, "steps must be a whole number of 1 or more, not 2.5"),
        ("rl", {"steps": True}, "steps must be a whole number"),
        ("rl", {"samples": 1}, "samples must be 2 or more"),
        ("rl", {"temperature": float("nan")}, "temperature must be a number above 0"),
        ("rl", {"optimizer": {"matrixRate": "high"}}, "optimizer.matrixRate must be a number"),
        ("rl", {"train": [{}]}, "train[0].files is missing"),
        ("rl", {"train": []}, "train must not be empty"),
        ("rl", {"compile": 1}, 'compile must be one of "auto", true, false'),
        ("rl", {"formatVersion": 2}, "Update crosstrain"),
        ("pretrain", {"model": {"heads": 5}}, "multiple of 8 times model.heads"),
        ("pretrain", {"batchTokens": 100}, "multiple of model.context (32)"),
        ("pretrain", {"from": "model.safetensors"}, "not both"),
    ],
)
def test_a_bad_spec_names_its_key(workshop, stage, keys, message):
    text = failure(workshop, stage, **keys)
    assert text.startswith("2 bad_spec") and message in text
    assert not (workshop.folder / "out").exists()


def test_one_rate_leaves_the_stages_other_defaults(workshop):
    given, usual = (read_spec(workshop.spec("rl", **keys)) for keys in ({"optimizer": {"headRate": 1}}, {}))
    assert (given.optimizer.head_rate, given.optimizer.matrix_rate) == (1, usual.optimizer.matrix_rate)


def test_a_nan_loss_stops_the_stage_and_spares_the_checkpoint(workshop, monkeypatch):
    real = loop.take_step

    def poisoned(model, *arguments):
        if arguments[-1] == 5:
            model.head.detach().fill_(torch.nan)
        return real(model, *arguments)

    monkeypatch.setattr(loop, "take_step", poisoned)
    text = failure(workshop, "pretrain", checkpointSeconds=0)
    assert text.startswith("1 nan_loss: The loss became NaN or infinite at step 6.")
    tensors, record = read_tensors(workshop.folder / "out/checkpoint.safetensors")
    assert record["step"] == 5 and all(tensor.isfinite().all() for tensor in tensors.values())


@pytest.mark.parametrize("stage", ["pretrain", "rl"])
def test_absurd_rates_end_in_a_nan_message(workshop, stage):
    assert "1 nan_loss" in failure(workshop, stage, optimizer={"matrixRate": 1e30, "weightDecay": 1e10})


def test_running_out_of_memory_is_explained_and_the_stage_resumes(workshop, monkeypatch):
    real = loop.take_step
    monkeypatch.setattr(loop, "take_step", lambda *args: torch.empty(2**58) if args[-1] == 4 else real(*args))
    assert failure(workshop, "pretrain", checkpointSeconds=0).startswith("1 out_of_memory")
    assert read_tensors(workshop.folder / "out/checkpoint.safetensors")[1]["step"] == 4
    monkeypatch.undo()
    assert workshop.run("pretrain", microBatchTokens=256)["steps"] == 12


def test_a_missing_gpu(workshop, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert failure(workshop, "rl", device="cuda").startswith("2 no_gpu")


def test_every_kind_of_vocabulary_mismatch(workshop):
    tokens = read_vocabulary(workshop.data / toy.TOKENIZER_FILE).tokens
    toy.write_tokenizer(workshop.folder / "other.json", Vocabulary(tokens[:3] + tokens[:2:-1]))
    strange = changed_problems(workshop, prompt=[{"role": "user", "content": "v9 [STEP]"}])
    for stage, keys, message in [
        ("rl", {"tokenizer": "other.json"}, "id 3 is `12` there and `v6` in this one"),
        ("pretrain", {"tokenizer": "other.json"}, "corpus.arrow was written with another tokenizer"),
        ("pretrain", {"model": {"vocabulary": 8, "context": 32}}, "model.vocabulary is 8"),
        ("evaluate", {"problems": strange}, "Row 3 of"),
        ("evaluate", {"stopTokens": ["[STOP]"]}, "lacks `[STOP]`"),
    ]:
        text = failure(workshop, stage, **keys)
        assert text.startswith("2 vocabulary_mismatch") and message in text


def test_too_long_a_prompt_or_document(workshop):
    problems = changed_problems(workshop, prompt=[{"role": "user", "content": "v1 " * 31}])
    assert failure(workshop, "rl", train=problems).startswith("2 prompt_too_long: Row 3")
    toy.write_arrow(workshop.folder / "long.arrow", [{"tokens": [5] * 32}])
    assert failure(workshop, "pretrain", train=["long.arrow"]).startswith("2 document_too_long")


def test_bad_files_are_named(workshop):
    corpus, problems = str(workshop.data / toy.CORPUS_FILE), str(workshop.data / toy.PROBLEMS_FILE)
    (workshop.folder / "cut").write_bytes((workshop.data / toy.CORPUS_FILE).read_bytes()[:2000])
    (workshop.folder / "list.json").write_text(json.dumps({"model": []}))
    unscorable = changed_problems(workshop, reward_model={"ground_truth": "{"})
    for stage, keys, message in [
        ("pretrain", {"train": ["absent"]}, "There is no file"),
        ("pretrain", {"train": ["cut"]}, "cut is not a whole Arrow file"),
        ("pretrain", {"train": [problems]}, "does not hold corpus rows"),
        ("pretrain", {"tokenizer": "list.json"}, "not a WordLevel tokenizer"),
        ("rl", {"train": [{"files": [corpus]}]}, "does not hold problem rows"),
        ("rl", {"train": [{"files": [problems], "levels": ["easy", "hrad"]}]}, "no `hrad` problems"),
        ("rl", {"from": "cut"}, "cut is damaged"),
        ("evaluate", {"problems": unscorable}, "cannot be scored"),
    ]:
        text = failure(workshop, stage, **keys)
        assert text.startswith("2 bad_file") and message in text


def test_a_folder_takes_one_run_at_a_time(workshop):
    with claim_folder(read_spec(workshop.spec("pretrain"))):
        assert "Another process" in failure(workshop, "pretrain")


def test_a_nan_at_the_first_step_does_not_blame_the_rates(workshop, monkeypatch):
    monkeypatch.setattr(loop, "take_step", lambda *_: torch.tensor([torch.nan, 1]))
    text = failure(workshop, "pretrain", precision="bfloat16", compile=False, validation=[])
    assert "step 1. No weight had changed" in text and '"precision": "float32"' in text


@pytest.mark.parametrize(
    ("keys", "code"),
    [
        ({"model": {"vocabulary": 8}}, "vocabulary_mismatch"),
        ({"stopTokens": ["[FIN]"]}, "vocabulary_mismatch"),
        ({"model": {"context": 16}}, "document_too_long"),
        ({"problems": [{"files": [toy.PROBLEMS_FILE], "levels": ["medium"]}]}, "bad_file"),
    ],
)
def test_a_preflight_finds_what_would_stop_a_stage(data, keys, code):
    files = {"tokenizer": toy.TOKENIZER_FILE, "problems": [{"files": [toy.PROBLEMS_FILE]}]}
    toy.write_arrow(data / "long.arrow", [{"tokens": [5] * 16}])
    spec, usual = (
        data / "preflight.json",
        {"formatVersion": 1, "stage": "preflight", "corpus": ["long.arrow"], **files},
    )
    spec.write_text(json.dumps(usual))
    check(spec)
    spec.write_text(json.dumps(usual | keys))
    with pytest.raises(StageError) as caught:
        check(spec)
    assert caught.value.code == code
