import pytest
import torch
from datasets import Dataset, load_dataset
from support import CLIMB, chat_tokenizer, tiny_model
from trl import GRPOConfig, GRPOTrainer

from crosstrain_rewards import Curriculum, sample, trl_reward
from crosstrain_rewards.curriculum_trainer import CurriculumTrainer


def guessing_model(tokenizer, answer):
    """Writes one token, the right answer or a wrong one at even odds, so that a group has a signal."""
    guesses = [f"\\boxed{{{answer}}}", f"\\boxed{{{answer}0}}"]
    tokenizer.add_tokens(guesses)
    others = set(range(len(tokenizer))) - set(tokenizer.convert_tokens_to_ids(guesses))
    return tiny_model(tokenizer), {"suppress_tokens": sorted(others)}


def config_of(out, max_steps=1, save_strategy="no", **settings):
    return GRPOConfig(
        output_dir=out,
        use_cpu=True,
        bf16=False,
        gradient_checkpointing=False,
        max_steps=max_steps,
        learning_rate=0.01,
        logging_steps=1,
        report_to="none",
        save_strategy=save_strategy,
        disable_tqdm=True,
        **settings,
    )


def train(model, tokenizer, data, out, **settings):
    config = config_of(out, **settings)
    trainer = GRPOTrainer(model, trl_reward, args=config, train_dataset=data, processing_class=tokenizer)
    trainer.train()
    return trainer.state.log_history[0]


@pytest.mark.parametrize("conversational", [True, False])
def test_a_grpo_step_makes_the_right_answer_likelier(dataset, tmp_path, conversational):
    files = str(dataset / "omega-gcd-easy/train-*.parquet")
    data = load_dataset("parquet", data_files=files, split="train[:1]", cache_dir=tmp_path)
    if not conversational:
        data = data.map(lambda row: {"prompt": row["prompt"][0]["content"]})
    tokenizer = chat_tokenizer()
    model, only_guesses = guessing_model(tokenizer, data[0]["reward_model"]["ground_truth"])
    prompt = data[0]["prompt"]
    if conversational:
        prompt = tokenizer.apply_chat_template(prompt, tokenize=False, add_generation_prompt=True)

    def lead_of_right_answer():
        right, wrong = model(torch.tensor([tokenizer.encode(prompt)])).logits[0, -1, -2:].tolist()
        return right - wrong

    before = lead_of_right_answer()
    log = train(
        model,
        tokenizer,
        data,
        tmp_path,
        num_generations=32,
        per_device_train_batch_size=32,
        max_completion_length=1,
        generation_kwargs=only_guesses,
    )
    assert 0 < log["rewards/trl_reward/mean"] < 1
    assert log["crosstrain/acc"] == pytest.approx(log["rewards/trl_reward/mean"])
    assert lead_of_right_answer() > before


def test_a_batch_of_every_task(dataset, tmp_path):
    files = str(dataset / "*-easy/test-*.parquet")
    data = load_dataset("parquet", data_files=files, split="train", cache_dir=tmp_path)
    data = data.select(range(0, len(data), 3))
    assert len(set(data["data_source"])) == len(data) >= 8
    tokenizer = chat_tokenizer()
    model, _ = guessing_model(tokenizer, "x")
    batch = {"num_generations": 2, "per_device_train_batch_size": 2 * len(data), "max_completion_length": 4}
    assert train(model, tokenizer, data, tmp_path, **batch)["rewards/trl_reward/mean"] == 0


def climb(out, data=None, resume=None):
    """The prompts of each step, and the top rung at each."""
    steps = []

    def reward(prompts, **columns):
        steps.append(prompts[::2])
        return trl_reward(**columns)

    batch = {"num_generations": 2, "per_device_train_batch_size": 8, "gradient_accumulation_steps": 2}
    config = config_of(
        out, max_steps=8, save_strategy="steps", save_steps=3, max_completion_length=1, **batch
    )
    tokenizer, curricula = chat_tokenizer(), [Curriculum("mine/climb", window=2, evidence=4)]
    trainer = CurriculumTrainer(
        tiny_model(tokenizer), reward, config, data, curricula=curricula, processing_class=tokenizer
    )
    trainer.train(resume_from_checkpoint=resume)
    return steps, [log["crosstrain/difficulty/mine/climb"] for log in trainer.state.log_history[:8]]


def test_a_curriculum_climbs_to_the_models_edge_and_resumes_from_a_checkpoint(tmp_path, monkeypatch):
    monkeypatch.setenv("CROSSTRAIN_PLUGINS", CLIMB)
    steps, rungs = climb(tmp_path)
    assert rungs == sorted(rungs)
    assert (rungs[:2], rungs[-2:]) == ([0, 1], [3, 3])
    assert {len(prompt[0]["content"].split()) - 1 for step in steps[-2:] for prompt in step} == {2, 3}
    assert climb(tmp_path / "again", resume=str(tmp_path / "checkpoint-3")) == (steps[3:], rungs)


def test_a_curriculum_takes_the_place_of_its_own_tasks_rows_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("CROSSTRAIN_PLUGINS", CLIMB)
    rows = sample("omega/gcd", 4) + sample("mine/climb", 4, level="hard")
    data = Dataset.from_list([row | {"prompt": row["prompt"][0]["content"]} for row in rows])
    steps, rungs = climb(tmp_path, data)
    assert all(set(step) & set(data["prompt"]) == set(data["prompt"][:4]) for step in steps)
    assert rungs[-1] >= 2
