import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
CLIMB = str(Path(__file__).resolve().with_name("climb.mjs"))
SPECIAL_TOKENS = ["<|pad|>", "<|im_start|>", "<|im_end|>"]
CHAT_TEMPLATE = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n{{ message.content }}<|im_end|>\n"
    "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


def in_node(expression, value=None):
    """Evaluates JavaScript with the library as `rewards` and the value as `input`."""
    script = f"""
        import {{ readFileSync }} from "node:fs";
        import * as rewards from "./dist/rewards.js";
        const input = JSON.parse(readFileSync(0, "utf8"));
        process.stdout.write(JSON.stringify({expression}));"""
    command = ["node", "--input-type=module", "-e", script]
    return json.loads(subprocess.check_output(command, input=json.dumps(value).encode(), cwd=ROOT))


def command_rows(*arguments):
    printed = subprocess.check_output(["node", ROOT / "dist/cli.js", "sample", *arguments, "--json"])
    return [json.loads(line) for line in printed.splitlines()]


def run_python(*args, python=sys.executable, **options):
    """The time limit only turns a hang into a failure."""
    command = [python, *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, timeout=600, **options)


def case_of(row):
    return row["data_source"], row["reward_model"]["ground_truth"], row["solution"]


def full_marks(row):
    return 1.1 if row["data_source"].endswith("/trace") else 1.0


def byte_tokenizer():
    """One token a byte, so that it writes any text, and a cut can fall inside a character."""
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers

    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokenizer = Tokenizer(models.BPE({token: index for index, token in enumerate(alphabet)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens(SPECIAL_TOKENS)
    return tokenizer


def chat_tokenizer():
    from transformers import PreTrainedTokenizerFast

    return PreTrainedTokenizerFast(
        tokenizer_object=byte_tokenizer(),
        pad_token="<|pad|>",
        eos_token="<|im_end|>",
        chat_template=CHAT_TEMPLATE,
    )


def tiny_model(tokenizer):
    import torch
    from transformers import AutoModelForCausalLM, LlamaConfig

    torch.manual_seed(0)
    config = LlamaConfig(
        vocab_size=len(tokenizer),
        hidden_size=16,
        intermediate_size=16,
        num_hidden_layers=1,
        num_attention_heads=2,
        eos_token_id=tokenizer.eos_token_id,
        pad_token_id=tokenizer.pad_token_id,
    )
    return AutoModelForCausalLM.from_config(config)


def save_digit_model(folder):
    """A model that has a token for little but digits, so that it guesses some answers."""
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers
    from transformers import PreTrainedTokenizerFast

    tokens = [*SPECIAL_TOKENS, " ", *"0123456789"]
    digits = Tokenizer(models.WordLevel({token: index for index, token in enumerate(tokens)}, " "))
    digits.pre_tokenizer = pre_tokenizers.Digits(individual_digits=True)
    digits.decoder = decoders.Fuse()
    digits.add_special_tokens(SPECIAL_TOKENS)
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=digits, pad_token="<|pad|>", eos_token="<|im_end|>", chat_template=CHAT_TEMPLATE
    )
    model = tiny_model(tokenizer)
    # An adapter leaves the head alone, and a head as faint as a new one could never favour a token.
    model.lm_head.weight.data.mul_(12)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
