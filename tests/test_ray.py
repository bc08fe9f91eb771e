"""The same work on a real Ray cluster of two nodes, on loopback."""

import json
import os
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest
from samples import contents, start, write_agent, write_domain

from foretalk import agents, corpus
from foretalk.agents import evaluation
from foretalk.corpus import journal
from foretalk.domains import load_domain
from foretalk.runtime.cluster import quiet_environment

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not find_spec("ray"), reason="needs the extra 'ray'")]

NODE = {"object_store_memory": 200_000_000, "node_ip_address": "127.0.0.1"}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A head that does no work, and a node that does."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in quiet_environment(tmp_path_factory.mktemp("home")).items():
            patch.setenv(name, value)
        from ray.cluster_utils import Cluster

        nodes = Cluster(initialize_head=True, head_node_args={"num_cpus": 0, "include_dashboard": False, **NODE})
        try:
            nodes.add_node(num_cpus=2, **NODE)
            yield nodes
        finally:
            nodes.shutdown()


def test_a_cluster_of_its_own_writes_the_same_bytes(tmp_path):
    for name, more in (("here", ()), ("ray", ("--ray",))):
        (tmp_path / name).mkdir()
        process = start("generate", "restaurant", "-n", 2000, "-o", tmp_path / name / "c.jsonl", *more)
        assert process.communicate(timeout=120) == ("", f"Wrote 2,000 dialogues to {tmp_path / name / 'c.jsonl'}\n")
    assert contents(tmp_path / "here") == contents(tmp_path / "ray")


def test_domain_and_agent_travel_to_nodes_that_cannot_read_them(cluster, tmp_path, monkeypatch):
    domain, spec = load_domain(write_domain(tmp_path / "lift")), write_agent(tmp_path / "code")
    shutil.rmtree(tmp_path / "lift")
    here = agents.selfplay(domain, spec, n=300, output=tmp_path / "here.jsonl")
    simulate = evaluation.simulate

    def without_the_code(*arguments, **options):
        shutil.rmtree(tmp_path / "code")
        return simulate(*arguments, **options)

    monkeypatch.setattr(evaluation, "simulate", without_the_code)
    there = agents.selfplay(domain, spec, n=300, output=tmp_path / "ray.jsonl", ray=cluster.address)
    assert there.outcomes["error"] == 0
    assert there.to_json() == here.to_json()
    assert (tmp_path / "ray.jsonl").read_bytes() == (tmp_path / "here.jsonl").read_bytes()
    assert corpus.verify(tmp_path / "ray.jsonl", ray=cluster.address) == corpus.verify(tmp_path / "here.jsonl")


@pytest.mark.skipif(not find_spec("torch"), reason="needs the extra 'neural'")
def test_reproduce_trains_the_same_weights_on_the_cluster(cluster, tmp_path, monkeypatch):
    from foretalk.agents.neural import reproduce_lookahead

    def weights(name, **where):
        reproduce_lookahead(tmp_path / name, data=["restaurant"], quick=True, steps=2, **where)
        jobs = (tmp_path / name / "jobs").iterdir()
        return {job.name: json.loads(job.read_bytes())["result"]["training"]["weights"] for job in jobs}

    monkeypatch.setenv("FORETALK_CACHE", str(tmp_path / "cache"))
    here = weights("here")
    assert len(here) >= 4
    assert weights("ray", ray=cluster.address) == here


def test_a_lost_node_costs_no_dialogue_and_doubles_none(cluster, foretalk, monkeypatch):
    foretalk("generate", "restaurant", "-n", 20_000, "-o", "here.jsonl")
    (doomed,) = cluster.worker_nodes
    reach = journal.Journal.reach

    def reach_and_lose_the_node(self, done):
        reach(self, done)
        if doomed in cluster.worker_nodes:
            cluster.remove_node(doomed, allow_graceful=False)
            cluster.add_node(num_cpus=2, **NODE)

    monkeypatch.setattr(journal.Journal, "reach", reach_and_lose_the_node)
    foretalk("generate", "restaurant", "-n", 20_000, "-o", "ray.jsonl", "--ray", cluster.address)
    assert doomed not in cluster.worker_nodes
    assert Path("ray.jsonl").read_bytes() == Path("here.jsonl").read_bytes()
    assert len(os.listdir()) == 4
