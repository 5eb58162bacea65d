"""The network's gradients against finite differences, and the optimiser against least squares."""

import numpy as np
import pytest

from plywise.learning.network import END, Network, Sparse
from plywise.learning.optimiser import Optimiser, batches


def dense(sparse, features):
    inputs = np.zeros((len(sparse.indexes), features), np.float32)
    for sample, at in np.argwhere(sparse.indexes != END):
        inputs[sample, sparse.indexes[sample, at]] += sparse.values[sample, at]
    return inputs


def test_sparse_inputs_give_what_dense_ones_do():
    random = np.random.default_rng(0)
    network = Network.new((20, 8, 4, 3), random)
    sparse = Sparse(random.integers(20, size=(9, 5)), random.normal(size=(9, 5)))
    sparse.indexes[::2, 3:] = END
    slope = random.normal(size=(9, 3))
    found = []
    for inputs in (sparse, dense(sparse, 20)):
        layers = network.forward(inputs)
        found.append([*layers, *network.backward(inputs, layers, slope)])
    for ours, plain in zip(*found, strict=True):
        assert ours == pytest.approx(plain, abs=1e-5)


@pytest.mark.parametrize("activation", ["relu", "clipped_relu", "squared_clipped_relu"])
def test_gradients_of_two_perspectives_match_finite_differences(activation):
    random = np.random.default_rng(1)
    network = Network.new((6, 4, 1), random, activation, perspectives=2)
    inputs = Sparse(random.integers(6, size=(5, 2, 4)))
    gradients = network.backward(inputs, network.forward(inputs), np.ones(5))
    for matrix, gradient in zip(network.matrices, gradients, strict=True):
        for place in np.ndindex(matrix.shape):
            matrix[place] += 1e-4
            above = network.forward(inputs)[-1].sum()
            matrix[place] -= 1e-4
            slope = (above - network.forward(inputs)[-1].sum()) / 1e-4
            assert gradient[place] == pytest.approx(slope, abs=3e-3, rel=0.01)


def test_a_feature_out_of_range_is_refused():
    with pytest.raises(IndexError):
        Network.new((6, 1), np.random.default_rng(0)).forward(Sparse(np.array([[6]])))


@pytest.mark.parametrize("soap", [False, True])
def test_a_linear_model_reaches_the_least_squares_fit(soap):
    random = np.random.default_rng(2)
    inputs = random.normal(size=(500, 6)).astype(np.float32)
    targets = inputs @ random.normal(size=(6, 1)) + random.normal(0.5, 0.1, (500, 1))
    network = Network.new((6, 1), random)
    optimiser = Optimiser(network.matrices, soap=soap)
    for chosen, done in batches(500, 100, 150, random):
        layers = network.forward(inputs[chosen])
        gradients = network.backward(inputs[chosen], layers, layers[-1] - targets[chosen])
        optimiser.step(gradients, 0.03 * (1 - done))
    best = np.linalg.lstsq(np.c_[inputs, np.ones(500)], targets)[0]
    assert network.matrices[0] == pytest.approx(best, abs=0.005)


def test_a_grown_network_has_the_same_outputs_and_its_new_units_can_learn():
    random = np.random.default_rng(2)
    small, inputs = Network.new((6, 5, 3, 2), random), random.normal(size=(40, 6)).astype("f4")
    large = small.grown((6, 8, 7, 4, 2))
    large.wake(random)
    layers = large.forward(inputs)
    assert [len(matrix.T) for matrix in large.matrices] == [8, 7, 4, 2]
    assert layers[-1] == pytest.approx(small.forward(inputs)[-1], abs=1e-6)
    assert large.backward(inputs, layers, np.ones((40, 2)))[1][5:8].any(axis=1).all()


def test_sparsity_adds_the_gradient_of_the_hidden_activations():
    random = np.random.default_rng(3)
    network, inputs = Network.new((6, 5, 2), random), random.normal(size=(40, 6)).astype("f4")
    network.sparsity = 0.5
    layers = network.forward(inputs)
    first, _ = network.backward(inputs, layers, np.zeros((40, 2)))
    assert first[:-1] == pytest.approx(0.5 * inputs.T @ (layers[0] > 0), abs=1e-5)
