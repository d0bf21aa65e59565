"""The small GPT's kernels for a CPU, in C++: learning from a forest of tokens, and sampling.

PyTorch stays the definition of the model, and what runs on a GPU or where there is no C++ compiler. But at
this size it spends most of a CPU's time between the matrix products, and torch.compile takes half a minute in
every stage to win a little of that back. These are compiled once for a machine and a model's width, in a few
seconds.
"""
