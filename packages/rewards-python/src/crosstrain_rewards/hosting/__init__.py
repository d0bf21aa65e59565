"""Calls the generators and scorers of Python tasks, for `packages/catalog/src/python-tasks.ts`."""

from crosstrain_rewards.hosting.requests import answer

__all__ = ["answer"]
