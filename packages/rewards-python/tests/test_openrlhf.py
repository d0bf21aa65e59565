import runpy

import pytest
from support import byte_tokenizer, case_of, full_marks, run_python

from crosstrain_rewards import reward_func, score
from crosstrain_rewards.query import response_of
from crosstrain_rewards.scoring import task_of


def chat(question):
    return f"<|im_start|>user\n{question}<|im_end|>\n<|im_start|>assistant\n"


PROMPT = chat("Trouvé… 你好 😀 Answer like this: \\boxed{83}")


def test_the_printed_file_scores_our_rows_from_their_reward_model_column(rows):
    path = run_python("-m", "crosstrain_rewards", "--openrlhf-path").stdout.strip()
    loaded = runpy.run_path(path)["reward_func"]
    for row in rows:
        prompt = chat(row["prompt"][0]["content"])
        result = loaded([f"{prompt}{row['solution']}<|im_end|>"], [prompt], [row["reward_model"]])
        assert result == {"rewards": full_marks(row), "scores": 1, "extra_logs": {"acc": 1}}
        assert loaded([f"{prompt}<|im_end|>"], [prompt], [row["reward_model"]])["rewards"] == 0


def test_a_ground_truth_alone_gives_its_own_tasks_verdicts(rows):
    for task, truth, solution in map(case_of, rows[::4]):
        for text in (solution, solution[:-12], solution.replace("<answer>", "").replace("\\boxed", "")):
            assert score(task_of(truth), truth, text, lenient=True) == score(task, truth, text, lenient=True)


@pytest.mark.parametrize("response", ["", "No idea.", "\\boxed{84}", PROMPT + "again"])
def test_a_prompt_cut_from_the_left_at_any_token(response):
    tokenizer = byte_tokenizer()
    prompt_ids, response_ids = (tokenizer.encode(text).ids for text in (PROMPT, f"{response}<|im_end|>"))
    for cut in range(len(prompt_ids) - 8):
        query = tokenizer.decode(prompt_ids[cut:] + response_ids, skip_special_tokens=False)
        assert response_of(query, PROMPT).strip() == response


@pytest.mark.parametrize(
    "decoded",
    [
        PROMPT.replace("|>", "|> "),
        PROMPT.replace("\n", ""),
        f"<s> {PROMPT}",
        PROMPT.replace("你好", "<unk>"),
        PROMPT.replace("é", "e\u0301")[20:],
    ],
)
def test_a_prompt_that_decoding_altered(decoded):
    assert response_of(f"{decoded}No idea.", PROMPT).strip() == "No idea."


def test_an_altered_prompt_of_several_turns():
    prompt = f"{chat('é')}\\boxed{{83}}<|im_end|>\n{chat('And again?')}"
    assert response_of(prompt.replace("é", "?") + "No idea.", prompt).strip() == "No idea."


@pytest.mark.parametrize(
    "ending",
    [
        "",
        "<|im_end|>\n",
        "<|im_end|>\n<|endoftext|>" * 50,
        "<|eot_id|>",
        "</s>",
        "<end_of_turn><eos><pad>",
        "<｜end▁of▁sentence｜>",
        "[|endofturn|]",
    ],
)
@pytest.mark.parametrize("response", ["[RES] VALID [END]", "<answer>83</answer>", "83</think>"])
def test_end_of_turn_tokens_go_and_the_models_markers_stay(response, ending):
    assert response_of(PROMPT + response + ending, PROMPT) == response


def test_a_batch_gives_lists():
    labels = ["83", 84, {"data_source": "omega/comp", "ground_truth": "83"}]
    assert reward_func([PROMPT + "\\boxed{83}"] * 3, [PROMPT] * 3, labels)["rewards"] == [1, 0, 1]


@pytest.mark.parametrize(
    ("query", "label", "message"),
    [
        (PROMPT, "", "--data.label_key reward_model"),
        (PROMPT, "Paris", "not the ground truth of any"),
        ("Another question. \\boxed{83}", "83", "does not hold the end of its prompt"),
    ],
)
def test_faults_raise_and_are_printed_since_openrlhf_hides_them(capsys, query, label, message):
    with pytest.raises(ValueError, match=message):
        reward_func([query], [PROMPT], [label])
    assert message in capsys.readouterr().err
