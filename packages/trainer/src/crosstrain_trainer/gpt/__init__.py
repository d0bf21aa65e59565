"""The small GPT-2: its model and data, and the stages that pretrain, reinforce and evaluate it."""
