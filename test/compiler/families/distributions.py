"""Writes distributions.json: each family's log density, cdf and mean at some points, from SciPy."""
import json
from pathlib import Path

import numpy as np
from scipy import stats


def nb(mu, shape):
    return stats.nbinom(shape, shape / (shape + mu))


# Each family's values, as a Distribution takes them, and its distribution in SciPy.
FAMILIES = {
    "normal": (stats.norm, [(0.4, 2), (-3e6, 0.01), (0, 1e9)]),
    "poisson": (stats.poisson, [(0.02,), (2.5,), (120,), (3e5,)]),
    "nb": (nb, [(2.5, 0.8), (0.1, 0.05), (400, 3), (5000, 0.6), (7, 1e4)]),
    "bernoulli": (stats.bernoulli, [(0.2,), (0.97,)]),
    "binomial": (lambda mu, n: stats.binom(n, mu), [(0.2, 11), (0.999, 5000), (0.4, 100000)]),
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
