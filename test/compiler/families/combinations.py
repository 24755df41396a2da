"""Writes combinations.json: ordinal, zero-inflated, hurdle, truncated and censored families, from SciPy's parts."""
import json
from pathlib import Path

import numpy as np
from distributions import beta_binomial, gamma, gev, nb, weibull
from scipy import stats


class Law:
    """A probability at each atom and a density elsewhere, a cdf, and a mean."""

    def __init__(self, weight, cdf, mean):
        self.weight, self.cdf, self.mean = weight, cdf, mean


def is_discrete(base):
    return hasattr(base.dist, "pmf")


def weight_of(base):
    return base.pmf if is_discrete(base) else base.pdf


def inflated(base, p):
    def weight(y):
        return p + (1 - p) * (base.pmf(0) if is_discrete(base) else 0) if y == 0 else (1 - p) * weight_of(base)(y)

    return Law(weight, lambda y: p * (y >= 0) + (1 - p) * base.cdf(y), (1 - p) * base.mean())


def hurdle(base, p):
    share = (1 - p) / base.sf(0)
    return Law(lambda y: p if y == 0 else share * base.pmf(y), lambda y: 1 - share * base.sf(y), share * base.mean())


def partial_mean(base, lb, ub):
    if is_discrete(base):
        counts = np.arange(max(lb, 0), min(ub, 5000) + 1)
        return float(counts @ base.pmf(counts))
    lowest, highest = base.support()
    return base.expect(lb=max(lb, lowest), ub=min(ub, highest), epsabs=0, epsrel=1e-11)


def truncated(base, lb=-np.inf, ub=np.inf):
    above = base.sf(lb - is_discrete(base))
    kept = above - base.sf(ub)
    return Law(lambda y: weight_of(base)(y) / kept, lambda y: (above - base.sf(y)) / kept, partial_mean(base, lb, ub) / kept)


def clamped(base, left, right):
    step = is_discrete(base)
    ends = {left: base.cdf(left), right: base.sf(right - step)}
    mean = partial_mean(base, left + step, right - step) + sum(end * p for end, p in ends.items())
    return Law(lambda y: ends.get(y, weight_of(base)(y)), lambda y: 1 if y >= right else base.cdf(y), mean)


def flagged(base, cens, y2=None):
    weights = {-1: base.cdf, 0: weight_of(base), 1: base.sf, 2: lambda y: base.cdf(y2) - base.cdf(y)}
    return Law(weights[cens], base.cdf, base.mean())


CATEGORIES = [1, 2, 5, 9]


def ordinal(latent, mu, thresholds):
    up_to = np.append(latent.cdf(np.array(thresholds) - mu), 1)
    masses = np.diff(up_to, prepend=0)
    return Law(lambda y: masses[CATEGORIES.index(y)], lambda y: up_to[CATEGORIES.index(y)], masses @ CATEGORIES)


def inflated_truncated(base, p, ub):
    inner = truncated(base, ub=ub)
    return Law(lambda y: p * (y == 0) + (1 - p) * inner.weight(y), lambda y: p + (1 - p) * inner.cdf(y), (1 - p) * inner.mean)


# A call, the parameters' values and then the data arguments', the distribution, and the responses to try.
CASES = [
    ("zip()", [2.5, 0.3], inflated(stats.poisson(2.5), 0.3), [0, 1, 4, 30]),
    ("zinb()", [40, 0.7, 0.02], inflated(nb(40, 0.7), 0.02), [0, 1, 25, 400]),
    ("zero_inflated_binomial(trials = n)", [0.6, 0.2, 9], inflated(stats.binom(9, 0.6), 0.2), [0, 5, 9]),
    ("zero_inflated_beta()", [0.25, 8, 0.4], inflated(stats.beta(2, 6), 0.4), [0, 0.1, 0.5]),
    ("hurdle_gamma()", [3, 0.6, 0.25], inflated(gamma(3, 0.6), 0.25), [0, 0.2, 3, 40]),
    ("hurdle_normal()", [1, 2, 0.25], inflated(stats.norm(1, 2), 0.25), [-1, 0, 2]),
    ("hurdle_poisson()", [0.4, 0.7], hurdle(stats.poisson(0.4), 0.7), [0, 1, 2, 9]),
    ("hurdle_negbinomial()", [6, 1.5, 0.1], hurdle(nb(6, 1.5), 0.1), [0, 1, 7, 60]),
    ("truncated_normal(lb = a)", [0, 1, 12], truncated(stats.norm(), lb=12), [12, 12.05, 12.2]),
    ("truncated_normal(lb = a, ub = b)", [1, 2, -3, 0.5], truncated(stats.norm(1, 2), -3, 0.5), [-2, -1, 0.5]),
    ("truncated_student(lb = a, ub = b)", [1, 2, 3, 1, 30], truncated(stats.t(3, 1, 2), 1, 30), [1.5, 4, 29]),
    ("truncated_gamma(lb = a, ub = b)", [3, 2.5, 0, 4], truncated(gamma(3, 2.5), 0, 4), [0.5, 2, 3.9]),
    ("truncated_beta(ub = b)", [0.25, 8, 0.3], truncated(stats.beta(2, 6), ub=0.3), [0.05, 0.2]),
    ("truncated_gev(ub = b)", [1, 2, -0.3, 20], truncated(gev(1, 2, -0.3), ub=20), [0, 3, 7]),
    ("truncated_poisson(lb = a)", [0.01, 1], truncated(stats.poisson(0.01), lb=1), [1, 2, 5]),
    ("truncated_nb(lb = a, ub = b)", [9, 2, 3, 25], truncated(nb(9, 2), 3, 25), [3, 10, 25]),
    ("truncated_beta_binomial(trials = n, lb = a)", [0.3, 4, 15, 2], truncated(beta_binomial(0.3, 4, 15), lb=2), [2, 6, 15]),
    ("zero_inflated_truncated_poisson(ub = b)", [4, 0.2, 6], inflated_truncated(stats.poisson(4), 0.2, 6), [0, 3, 6]),
    ("censored_normal(left = a, right = b)", [1, 2, 0, 3], clamped(stats.norm(1, 2), 0, 3), [0, 1.5, 3]),
    ("censored_poisson(left = a, right = b)", [3, 1, 5], clamped(stats.poisson(3), 1, 5), [1, 2, 4, 5]),
    *[("censored_weibull(cens = c)", [3, 1.5, c], flagged(weibull(3, 1.5), c), [0.01, 2, 4, 90]) for c in (-1, 0, 1)],
    *[("censored_nb(cens = c, y2 = b)", [9, 2, c, 30], flagged(nb(9, 2), c, 30), [0, 6, 15]) for c in (-1, 1, 2)],
    ("censored_lognormal(cens = c, y2 = b)", [0, 1, 2, 7], flagged(stats.lognorm(1), 2, 7), [0.5, 2, 6.9]),
    *[
        (f"cumulative(link = {link})", [0.4, -1, 0.3, 1.2], ordinal(latent, 0.4, [-1, 0.3, 1.2]), CATEGORIES)
        for link, latent in [("logit", stats.logistic), ("probit", stats.norm), ("cloglog", stats.gumbel_l)]
    ],
]

cases = [
    {
        "call": call,
        "values": values,
        "y": y,
        "logDensity": [float(np.log(law.weight(point))) for point in y],
        "cdf": [float(law.cdf(point)) for point in y],
        "mean": float(law.mean),
    }
    for call, values, law, y in CASES
]
Path(__file__).with_suffix(".json").write_text("[\n" + ",\n".join(map(json.dumps, cases)) + "\n]\n")
