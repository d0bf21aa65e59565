"""Calls the generators and scorers of Python tasks, for `packages/tasks/catalog/src/python-tasks.ts`."""

from crosstrain_rewards.hosting.requests import answer

__all__ = ["answer"]
