import pytest

torch = pytest.importorskip("torch")


def test_a_rare_gradient_does_not_explode_when_the_basis_turns():
    from foretalk.agents.neural.training.soap import Soap

    weights = torch.zeros(8, 8, requires_grad=True)
    optimizer = Soap([{"params": [weights]}], rate=0.01, momentum=0.9)
    for step in range(1, 25):
        weights.grad = torch.zeros(8, 8)
        weights.grad[7, 7], weights.grad[0, 0] = 1, step == 19
        optimizer.step()
    assert -0.5 < weights[0, 0] < 0
