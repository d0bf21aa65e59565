"""Supervised fine-tuning with TRL. It knows nothing of crosstrain."""

import argparse

import torch
from datasets import load_dataset
from transformers.trainer_utils import get_last_checkpoint
from trl import SFTConfig, SFTTrainer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--model", "--data", "--out"):
        parser.add_argument(name, required=True)
    parser.add_argument("--seed", type=int, required=True)
    args = parser.parse_args()

    config = SFTConfig(
        output_dir=args.out,
        seed=args.seed,
        # The file holds every row that the run should read, repeats included.
        num_train_epochs=1,
        per_device_train_batch_size=16,
        learning_rate=1e-4,
        bf16=torch.cuda.is_available(),
        save_steps=50,
        save_total_limit=1,
        report_to="none",
    )
    rows = load_dataset("json", data_files=args.data, split="train")
    trainer = SFTTrainer(model=args.model, args=config, train_dataset=rows)
    trainer.train(resume_from_checkpoint=get_last_checkpoint(args.out))
    trainer.save_model()


if __name__ == "__main__":
    main()
