from collections.abc import Iterator
from contextlib import contextmanager

from ..protocol.errors import InputError


@contextmanager
def finding(model: str) -> Iterator[None]:
    """Explains the libraries' errors about a model that is absent, gated or of another kind."""
    try:
        yield
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise InputError(
            "missing_model",
            f"{model} cannot be loaded as a causal language model ({cause}). Give a Hugging Face id, or a "
            "folder with its config.json, tokenizer and weights. A gated model needs HF_TOKEN.",
        ) from error
