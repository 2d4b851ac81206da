import numpy as np
import pytest
from scipy import optimize, stats

from pipeline.detect.classic.bfgs import descend
from pipeline.detect.classic.network import Network
from pipeline.detect.classic.regularisers import (
    REGULARISERS,
    Examples,
    by_evidence,
    update_evidence,
    with_penalty,
)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_bfgs_finds_the_bottom_of_rosenbrocks_valley():
    *_, last = descend(lambda x: (optimize.rosen(x), optimize.rosen_der(x)), np.zeros(5), 200)
    assert last == pytest.approx(np.ones(5), abs=1e-5)


def test_gradient_and_gauss_newton_matrix_agree_with_finite_differences(rng):
    network = Network(rng.normal(size=(4, 5)), rng.normal(size=(6, 2)))
    inputs, targets = rng.normal(size=(7, 3)), rng.normal(size=(7, 2))
    jacobian = optimize.approx_fprime(
        network.weights, lambda weights: network.with_weights(weights)(inputs).ravel()
    )
    errors = (network(inputs) - targets).ravel()

    value, gradient = network.squared_error(inputs, targets)
    assert value == pytest.approx(errors @ errors / 2)
    assert gradient == pytest.approx(errors @ jacobian, abs=1e-5)
    assert network.gauss_newton(inputs) == pytest.approx(jacobian.T @ jacobian, abs=1e-5)


def test_a_committee_is_one_network_that_gives_the_mean(rng):
    members, inputs = [Network.random(3, n, 2, rng) for n in (2, 5)], rng.normal(size=(6, 3))
    mean = np.mean([member(inputs) for member in members], axis=0)
    assert Network.averaging(members)(inputs) == pytest.approx(mean)


def test_evidence_updates_reach_the_exact_maximum_for_a_linear_model(rng):
    """There the evidence is a Gaussian's density, which can be maximised directly."""
    design = rng.normal(size=(40, 12)) * np.geomspace(0.02, 2, 12)
    targets = design @ rng.normal(0, 0.5, 12) + rng.normal(0, 0.3, 40)

    def minus_log_evidence(logs):
        alpha, beta = np.exp(logs)
        covariance = design @ design.T / alpha + np.eye(40) / beta
        return -stats.multivariate_normal(cov=covariance).logpdf(targets)

    penalty, curvature = 1.0, design.T @ design
    for _ in range(50):
        weights = np.linalg.solve(curvature + penalty * np.eye(12), design.T @ targets)
        error = np.square(design @ weights - targets).sum() / 2
        evidence = update_evidence(curvature, weights, error, 40, penalty)
        penalty = evidence.penalty

    exact = np.exp(optimize.minimize(minus_log_evidence, [0, 0]).x)
    assert evidence[:2] == pytest.approx(exact, rel=1e-3)
    assert 5 < evidence.effective_weights < 11


def noisy_sine(rng, count, noise):
    inputs = rng.uniform(-2, 2, (count, 1))
    targets = np.sin(2 * inputs) + rng.normal(0, noise, inputs.shape)
    return Examples(inputs, targets, np.arange(count) % 3 == 2)


@pytest.mark.parametrize("noise", [0.05, 0.3])
def test_bayesian_training_recovers_the_noise_whatever_the_networks_size(rng, noise):
    examples = noisy_sine(rng, 400, noise)
    for units in (8, 24):
        _, evidence = by_evidence(Network.random(1, units, 1, rng), examples, 300)
        assert evidence.noise_precision**-0.5 == pytest.approx(noise, rel=0.1)
        assert 4 < evidence.effective_weights < 16


@pytest.mark.parametrize("name", REGULARISERS)
def test_each_regulariser_learns_less_noise_than_none(rng, name):
    def examples(count, noise):
        inputs = rng.normal(size=(count, 6))
        targets = np.tanh(inputs[:, :1] - inputs[:, 1:2]) + rng.normal(0, noise, (count, 1))
        return Examples(inputs, targets, np.arange(count) % 3 == 2)

    seen, unseen, start = examples(120, 0.4), examples(500, 0), Network.random(6, 16, 1, rng)
    regularised, plain = (
        np.sqrt(np.mean(np.square(network(unseen.inputs) - unseen.targets)))
        for network in (REGULARISERS[name](start, seen, 200), with_penalty(start, seen, 200, 0))
    )
    assert regularised < 0.3 < 0.6 < plain
