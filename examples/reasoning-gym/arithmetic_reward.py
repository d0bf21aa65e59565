import re


def compute_score(data_source: str, solution_str: str, ground_truth: str, extra_info: object = None) -> float:
    """Only the last number counts, so a list of guesses earns no more than one guess."""
    numbers = re.findall(r"-?\d+(?:\.\d+)?", solution_str.replace(",", ""))
    return float(numbers[-1:] == [ground_truth])
