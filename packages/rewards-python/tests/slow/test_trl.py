import pytest
import torch
from datasets import load_dataset
from support import chat_tokenizer, tiny_model
from trl import GRPOConfig, GRPOTrainer

from crosstrain_rewards import trl_reward


def guessing_model(tokenizer, answer):
    """Writes one token, the right answer or a wrong one at even odds, so that a group has a signal."""
    guesses = [f"\\boxed{{{answer}}}", f"\\boxed{{{answer}0}}"]
    tokenizer.add_tokens(guesses)
    others = set(range(len(tokenizer))) - set(tokenizer.convert_tokens_to_ids(guesses))
    return tiny_model(tokenizer), {"suppress_tokens": sorted(others)}


def train(model, tokenizer, data, out, **settings):
    config = GRPOConfig(
        output_dir=out,
        use_cpu=True,
        bf16=False,
        gradient_checkpointing=False,
        max_steps=1,
        learning_rate=0.01,
        logging_steps=1,
        report_to="none",
        save_strategy="no",
        disable_tqdm=True,
        **settings,
    )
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
