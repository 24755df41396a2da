"""Writes likelihoods.json: textbook log likelihoods and their derivatives at extreme predictors, from mpmath."""
import json
from itertools import product
from pathlib import Path

import mpmath as mp

# Enough for 1 - exp(-700) and for a numerical derivative of it.
mp.mp.dps = 700

ETAS = [-700, -300, -30, -1.5, 0, 2, 30, 300, 700]
# Each link's inverse, and for a probability the logarithm of its complement.
LINKS = {
    "identity": (lambda eta: eta, None),
    "log": (mp.exp, None),
    "softplus": (lambda eta: mp.log1p(mp.exp(eta)), None),
    "logit": (lambda eta: 1 / (1 + mp.exp(-eta)), lambda eta: -mp.log1p(mp.exp(eta))),
    "probit": (mp.ncdf, lambda eta: mp.log(mp.ncdf(-eta))),
    "cloglog": (lambda eta: -mp.expm1(-mp.exp(eta)), lambda eta: -mp.exp(eta)),
}
TRIALS = 40


def normal(link, y, eta, log_sigma):
    return -(((y - link[0](eta)) / mp.exp(log_sigma)) ** 2) / 2 - log_sigma - mp.log(2 * mp.pi) / 2


def poisson(link, y, eta, _):
    mu = link[0](eta)
    return y * mp.log(mu) - mu - mp.loggamma(y + 1)


def nb(link, y, eta, log_shape):
    mu, shape = link[0](eta), mp.exp(log_shape)
    ways = mp.log(mp.fprod((shape + k) / (k + 1) for k in range(y)))
    return ways + shape * mp.log(shape / (mu + shape)) + y * mp.log(mu / (mu + shape))


def binomial(link, y, eta, _, trials=TRIALS):
    return mp.log(mp.binomial(trials, y)) + y * mp.log(link[0](eta)) + (trials - y) * link[1](eta)


def bernoulli(link, y, eta, _):
    return binomial(link, y, eta, _, 1)


PROBABILITIES = ["logit", "probit", "cloglog"]
LOG_SHAPES = [float(mp.log(shape)) for shape in [1e-3, 2.5, 1e4, 1e10, 1e15]]
CASES = [
    (normal, ["identity"], [-2.5], [-30, 0.5, 30]),
    (poisson, ["log", "softplus"], [0, 1, 250], [0]),
    (nb, ["log", "softplus"], [0, 3, 250], LOG_SHAPES),
    (bernoulli, PROBABILITIES, [0, 1], [0]),
    (binomial, PROBABILITIES, [0, 7, TRIALS], [0]),
]

lines = []
for family, links, responses, others in CASES:
    for name in links:
        rows = []
        for y, eta, other in product(responses, ETAS, others):
            f = lambda a, b: family(LINKS[name], y, a, b)
            a, b, h = mp.mpf(eta), mp.mpf(other), mp.mpf(10) ** -100
            slopes = [(f(a + h, b) - f(a - h, b)) / (2 * h), (f(a, b + h) - f(a, b - h)) / (2 * h)]
            rows.append([y, eta, other, *map(float, [f(a, b), *slopes])])
        lines.append(json.dumps({"family": family.__name__, "link": name, "trials": TRIALS, "rows": rows}))
Path(__file__).with_suffix(".json").write_text("[\n" + ",\n".join(lines) + "\n]\n")
