"""`python -m crosstrain_trainer.benchmark` prints the trainer's speed beside Hugging Face's GPT-2."""

from .checks.speed import main

if __name__ == "__main__":
    main()
