"""What every stage's process shares: its spec, device and folder, and how it reports progress and errors."""
