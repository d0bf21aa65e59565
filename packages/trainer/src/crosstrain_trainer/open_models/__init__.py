"""Stages for Hugging Face language models. `crosstrain study` writes their specs, defaults included."""
