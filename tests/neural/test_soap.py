import pytest

torch = pytest.importorskip("torch")


def test_no_step_explodes_when_the_basis_turns():
    from foretalk.agents.neural.soap import Soap

    chance, weights = torch.Generator().manual_seed(0), torch.zeros(8, 8, requires_grad=True)
    optimizer = Soap([{"params": [weights]}], rate=0.01, momentum=0.9)
    for _ in range(45):
        weights.grad = torch.zeros(8, 8)
        weights.grad[:2, :2] = torch.randn(2, 2, generator=chance)
        before = weights.detach().clone()
        optimizer.step()
        assert 0 < (weights.detach() - before).norm() < 0.3
