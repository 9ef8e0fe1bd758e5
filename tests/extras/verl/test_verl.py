"""verl's own data set, worker and output classes. The server is scripted."""

import re

import datasets
import pytest
import transformers
import yaml
from omegaconf import OmegaConf
from verl.experimental.agent_loop import agent_loop
from verl.utils.dataset.rl_dataset import RLHFDataset
from verl.workers.rollout.replica import TokenOutput

from tests.processes import ROOT
from tests.train.planning import PARITY
from tests.train.speaking import spelt_out
from tiltyard import InfrastructureError
from tiltyard.train.verl import dataset_rows

PAGE = (ROOT / "docs/training.md").read_text()
[LOOP] = yaml.safe_load(re.search(r'```yaml title="verl"\n(.*?)```', PAGE, re.S)[1])


@pytest.fixture(scope="module")
def tokenizer():
    return transformers.AutoTokenizer.from_pretrained("HuggingFaceTB/SmolLM2-135M-Instruct")


class Server:
    def __init__(self, tokenizer, replies):
        self.replies = [spelt_out(tokenizer, reply) for reply in replies]
        self.sent = []

    async def generate(self, request_id, *, prompt_ids, sampling_params):
        ids = self.replies.pop(0)[: sampling_params["max_tokens"]]
        self.sent += ids
        return TokenOutput(token_ids=ids, log_probs=[-id / 1000 for id in ids])


async def play(tokenizer, row, replies, response_length=200):
    """As a worker plays a row, up to where it would pad the output."""
    rollout = {"prompt_length": 400, "response_length": response_length}
    worker = object.__new__(agent_loop.AgentLoopWorker)
    worker.config = OmegaConf.create({"actor_rollout_ref": {"rollout": rollout}, "data": {}})
    worker.llm_client, worker.tokenizer = Server(tokenizer, replies), tokenizer
    worker.processor, worker.hf_model_type, worker.tools = None, "llama", []
    worker.dataset_cls = RLHFDataset

    async def as_it_is(output, validate, **_):
        return output

    worker._agent_loop_postprocess = as_it_is
    agent_loop._agent_loop_registry[LOOP["name"]] = OmegaConf.create(LOOP)
    trajectory = {"step": 0, "sample_index": 0, "rollout_n": 0, "validate": False}
    return await worker._run_agent_loop({}, trajectory, **row), worker.llm_client.sent


async def test_the_manuals_data_set_is_played_to_its_reward(tokenizer, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(re.search(r'```python title="verl"\n(.*?)```', PAGE, re.S)[1], {})
    config = OmegaConf.create({"filter_overlong_prompts": False, "cache_dir": str(tmp_path)})
    row = RLHFDataset(str(tmp_path / "train.parquet"), tokenizer, config)[3]
    for expression, reward in (("(3+3)*3+6", 1), ("3+3", 0)):
        output, sent = await play(tokenizer, row, [f'write("{expression}")', "submit()"])
        fields = output.as_dict()
        mask = fields["response_mask"].bool()
        assert fields["rm_scores"].sum() == reward and "3, 3, 3, 6" in tokenizer.decode(
            fields["prompts"]
        )
        assert fields["responses"][mask].tolist() == sent
        assert "The slate says" in tokenizer.decode(fields["responses"][~mask])
        assert fields["rollout_log_probs"][mask].tolist() == pytest.approx(
            [-i / 1000 for i in sent]
        )


async def test_each_shift_is_an_output_of_its_own(tokenizer):
    [row] = datasets.Dataset.from_list(dataset_rows(PARITY, seeds="5"))
    (first, second), _ = await play(tokenizer, row, ["next_shift()", "submit()"])
    assert first.reward_score == second.reward_score == 1
    assert "task 5" in tokenizer.decode(first.prompt_ids)
    assert "task 5" not in tokenizer.decode(second.prompt_ids)
    assert second.response_ids == spelt_out(tokenizer, "submit()")


async def test_a_full_response_is_graded_and_our_failure_is_raised(tokenizer):
    [row] = dataset_rows(PARITY, seeds="5")
    output, _ = await play(tokenizer, row, ["count()"] * 20, response_length=60)
    assert output.reward_score == 1 and 30 < len(output.response_ids) <= 60
    with pytest.raises(InfrastructureError, match="grader is down"):
        await play(tokenizer, row, ['submit("outage")'])
