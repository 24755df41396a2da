"""Writes distributions.json: each family's log density, cdf and mean at some points, from SciPy."""
import json
from pathlib import Path

import numpy as np
from scipy import special, stats


def nb(mu, shape):
    return stats.nbinom(shape, shape / (shape + mu))


def gamma(mu, shape):
    return stats.gamma(shape, scale=mu / shape)


def weibull(mu, shape):
    return stats.weibull_min(shape, scale=mu / special.gamma(1 + 1 / shape))


def beta_binomial(mu, phi, n):
    return stats.betabinom(n, mu * phi, (1 - mu) * phi)


def gev(mu, sigma, xi):
    return stats.genextreme(-xi, mu, sigma)


# Each family's values, as a Distribution takes them, and its distribution in SciPy.
FAMILIES = {
    "normal": (stats.norm, [(0.4, 2), (-3e6, 0.01), (0, 1e9)]),
    "poisson": (stats.poisson, [(0.02,), (2.5,), (120,), (3e5,)]),
    "nb": (nb, [(2.5, 0.8), (0.1, 0.05), (400, 3), (5000, 0.6), (7, 1e4)]),
    "bernoulli": (stats.bernoulli, [(0.2,), (0.97,)]),
    "binomial": (lambda mu, n: stats.binom(n, mu), [(0.2, 11), (0.999, 5000), (0.4, 100000)]),
    "student": (lambda mu, sigma, nu: stats.t(nu, mu, sigma), [(1, 2, 1.6), (-40, 0.1, 7), (0, 1, 3e4)]),
    "lognormal": (lambda mu, sigma: stats.lognorm(sigma, scale=np.exp(mu)), [(0.3, 0.5), (12, 2.5)]),
    "gamma": (gamma, [(3, 0.2), (0.01, 4), (2e6, 900)]),
    "weibull": (weibull, [(3, 0.5), (200, 6)]),
    "beta": (lambda mu, phi: stats.beta(mu * phi, (1 - mu) * phi), [(0.3, 2.5), (0.98, 4000)]),
    "beta_binomial": (beta_binomial, [(0.3, 0.8, 12), (0.7, 50, 900)]),
    "gpd": (lambda sigma, xi: stats.genpareto(xi, scale=sigma), [(2, -0.4), (2, 0), (5, 1e-3), (0.1, 0.6), (1, 1.5)]),
    "gev": (gev, [(10, 2, -0.4), (10, 2, 0), (0, 5, -1e-3), (-3, 0.1, 0.6)]),
}
LEVELS = [1e-4, 0.03, 0.2, 0.5, 0.8, 0.97, 0.9999]

cases = []
for family, (make, settings) in FAMILIES.items():
    for values in settings:
        law = make(*values)
        y = np.unique(law.ppf(LEVELS))
        is_discrete = hasattr(law.dist, "pmf")
        cases.append(
            {
                "family": family,
                "values": values,
                "y": list(y),
                "logDensity": list(law.logpmf(y) if is_discrete else law.logpdf(y)),
                "cdf": list(law.cdf(y)),
                "cdfBelow": list(law.cdf(y - is_discrete)),
                "mean": float(law.mean()) if np.isfinite(law.mean()) else None,
            }
        )
Path(__file__).with_suffix(".json").write_text("[\n" + ",\n".join(map(json.dumps, cases)) + "\n]\n")
