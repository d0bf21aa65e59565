"""Trains a small GPT-2 from crosstrain's Arrow files: `python -m crosstrain_trainer SPEC.json`."""
