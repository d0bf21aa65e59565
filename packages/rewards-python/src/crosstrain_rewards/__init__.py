"""crosstrain's rewards for Python: the same verifiers as in Node, run by an embedded engine."""

from crosstrain_rewards.engine import EngineError
from crosstrain_rewards.scoring import Verdict, score, score_batch

__all__ = ["EngineError", "Verdict", "score", "score_batch"]
