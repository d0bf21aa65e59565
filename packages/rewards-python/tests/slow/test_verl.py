import asyncio
import os
import socket
from pathlib import Path

# Ray reads these on import. The first keeps a local Ray on the loopback address.
os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0")

import pytest
import ray
import torch
import verl
from hydra import compose, initialize_config_dir
from support import chat_tokenizer, full_marks
from verl import DataProto
from verl.experimental.reward_loop.reward_loop import RewardLoopWorker
from verl.trainer.ppo.metric_utils import process_validation_metrics
from verl.trainer.ppo.reward import load_reward_manager
from verl.utils.dataset.rl_dataset import RLHFDataset, collate_fn


@pytest.fixture(scope="module")
def tokenizer():
    return chat_tokenizer()


@pytest.fixture(scope="module")
def configure(tokenizer, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    tokenizer.save_pretrained(folder)

    def with_overrides(*overrides):
        ours = [
            "reward.custom_reward_function.path=pkg://crosstrain_rewards",
            f"actor_rollout_ref.model.path={folder}",
            f"+data.cache_dir={folder}",
            "data.max_prompt_length=20000",
            "data.filter_overlong_prompts=True",
        ]
        with initialize_config_dir(str(Path(verl.__file__).parent / "trainer/config"), version_base=None):
            return compose("ppo_trainer", [*ours, *overrides])

    return with_overrides


@pytest.fixture(scope="module")
def items(dataset, tokenizer, configure):
    """Every task and level, read as one mix."""
    files = [str(file) for file in sorted(dataset.glob("*/test-*.parquet"))]
    data = RLHFDataset(files, tokenizer, configure().data)
    assert len(data) == 3 * len(files) >= 48
    return [data[index] for index in range(len(data))]


def batch_of(items, responses, tokenizer):
    encoded = tokenizer([text + tokenizer.eos_token for text in responses], padding=True, return_tensors="pt")
    tensors = {"responses": encoded["input_ids"], "attention_mask": encoded["attention_mask"]}
    columns = {key: value for key, value in collate_fn(items).items() if not torch.is_tensor(value)}
    return DataProto.from_single_dict(tensors | columns)


@pytest.fixture(scope="module")
def batch(items, tokenizer):
    """Each problem twice: with its solution, and with a refusal."""
    responses = [item["solution"] for item in items] + ["I cannot tell."] * len(items)
    return batch_of(items * 2, responses, tokenizer)


def run_manager(config, tokenizer, batch):
    async def main():
        manager = load_reward_manager(config, tokenizer)
        return await asyncio.gather(*(manager.run_single(batch[at : at + 1]) for at in range(len(batch))))

    return asyncio.run(main())


def test_the_reward_manager_scores_a_mixed_batch_and_validation_averages_it(
    configure, tokenizer, items, batch
):
    results = run_manager(configure(), tokenizer, batch)
    assert [result["reward_score"] for result in results] == [*map(full_marks, items)] + [0] * len(items)

    extras = [result["reward_extra_info"] for result in results]
    columns = {key: [extra[key] for extra in extras] for key in extras[0]}
    assert columns["id"] == [item["extra_info"]["id"] for item in items] * 2
    metrics = process_validation_metrics(columns["task"], [*map(str, range(len(items)))] * 2, columns)
    assert {task: values["acc"]["mean@2"] for task, values in metrics.items()} == {
        item["data_source"]: 0.5 for item in items
    }


def test_options_arrive_through_hydra(configure, tokenizer, items, batch):
    config = configure("+reward.custom_reward_function.reward_kwargs.termination_bonus=0.5")
    results = run_manager(config, tokenizer, batch[: len(items)])
    assert {result["reward_score"] for result in results} == {1, 1.5}


def instead_of_api_server(node, **_):
    """Even with no dashboard and no usage statistics, that server would query clouds' metadata addresses.

    This settles the agents' ports. Ray would give them 15 seconds to choose, which a busy machine misses.
    """
    for name in ("METRICS_AGENT", "METRICS_EXPORT", "DASHBOARD_AGENT_LISTEN"):
        unused = (getattr(ray._raylet, f"{name}_PORT_NAME"), -1)
        ray._raylet.persist_port(node.get_session_dir_path(), node._node_id, *unused)
    with socket.create_server(("127.0.0.1", 0)) as free:
        node._ray_params.runtime_env_agent_port = free.getsockname()[1]


@pytest.fixture
def local_ray(monkeypatch, tmp_path):
    # Ray writes a token into the home folder.
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("RAY_worker_register_timeout_seconds", "600")
    monkeypatch.setenv("RAY_agent_register_timeout_ms", "600000")
    monkeypatch.setattr(ray._private.node.Node, "start_api_server", instead_of_api_server)
    # This picks Ray's minimal node agent, which serves no metrics.
    monkeypatch.setattr(ray._private.utils, "get_dashboard_dependency_error", ImportError)
    # A search for TPUs could query a metadata address too.
    ray.init(
        address="local",
        num_cpus=1,
        resources={"TPU": 0},
        include_dashboard=False,
        object_store_memory=100 * 2**20,
    )
    yield
    ray.shutdown()


def test_verls_reward_worker_as_a_ray_actor(local_ray, configure, tokenizer, batch):
    assert ray.util.get_node_ip_address() == "127.0.0.1"
    worker = ray.remote(RewardLoopWorker).remote(configure())
    results = ray.get(worker.compute_score_batch.remote(batch), timeout=600)
    assert results == run_manager(configure(), tokenizer, batch)
