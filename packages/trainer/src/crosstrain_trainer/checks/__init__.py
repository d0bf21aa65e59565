"""Checks that a device computes the right thing, and measures how fast."""
