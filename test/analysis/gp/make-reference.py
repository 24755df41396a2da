"""Writes reference.json from scikit-learn and SciPy. Run it from the project's root."""
import json

import numpy as np
import pandas as pd
from scipy import linalg, stats
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, DotProduct, Matern, WhiteKernel

INPUTS = ["e1", "e2", "e3", "c1"]
FITTED, FRESH = 50, 20
table = pd.read_csv("specs/data/paper-events.csv")[: FITTED + FRESH]
raw = table[INPUTS].to_numpy()
scaled = (raw - raw[:FITTED].mean(0)) / raw[:FITTED].std(0, ddof=1)
x, fresh = scaled[:FITTED], scaled[FITTED:]
y = np.log10(table.IDP.to_numpy()[:FITTED]) - 4

dot = DotProduct(0, "fixed")


def gammas(p, stem):
    """An input that the kernel does not read gets a relevance of nothing."""
    return np.array([p.get(f"{stem}_{name}", 1e-30) for name in INPUTS])


def ard(p, stem="gp_gamma"):
    return RBF(1 / np.sqrt(2 * gammas(p, stem)))


def matern(p, nu, stem="gp_gamma"):
    return Matern(1 / np.sqrt(gammas(p, stem)), nu=nu)


def regressor(kernel, p):
    return GaussianProcessRegressor(kernel(p) + WhiteKernel(p["sigma"] ** 2), alpha=0, optimizer=None).fit(x, y)


def case(kernel, p):
    """The slopes are central differences, in the noise's variance and in the other parameters themselves."""
    height = lambda changed: regressor(kernel, {**p, **changed}).log_marginal_likelihood_value_
    slopes = {name: (height({name: value + 1e-6}) - height({name: value - 1e-6})) / 2e-6 for name, value in p.items()}
    slopes["sigma"] /= 2 * p["sigma"]
    mean, sd = regressor(kernel, p).predict(fresh, return_std=True)
    return {"parameters": p, "height": height({}), "slopes": slopes, "mean": mean, "predictiveSd": sd}


SHARED = {"gp_nu": 0.7, "sigma": 0.6, **{f"gp_gamma_{n}": g for n, g in zip(INPUTS, [0.05, 0.9, 0.3, 0.15])}}
kernels = {
    "dot + ard": case(lambda p: dot + ConstantKernel(p["gp_nu"]) * ard(p), SHARED),
    "linear + matern32": case(
        lambda p: ConstantKernel(p["gp_linear"]) * dot + ConstantKernel(p["gp_nu"]) * matern(p, 1.5),
        {**SHARED, "gp_linear": 0.2},
    ),
    "(linear + dot) * matern52": case(
        lambda p: ConstantKernel(p["gp_nu"] + p["gp_nu2"]) * dot * matern(p, 2.5), {**SHARED, "gp_nu2": 0.1}
    ),
    "ard(e1, e2) * matern52(e3, c1)": case(
        lambda p: ConstantKernel(p["gp_nu"]) * ard(p) * matern(p, 2.5, "gp_gamma2"),
        {"gp_nu": 0.7, "sigma": 0.6, "gp_gamma_e1": 0.1, "gp_gamma_e2": 0.8, "gp_gamma2_e3": 0.4, "gp_gamma2_c1": 0.2},
    ),
}

searched = GaussianProcessRegressor(
    dot + ConstantKernel() * RBF(np.ones(4)) + WhiteKernel(), n_restarts_optimizer=30, random_state=0
).fit(x, y)


def beside():
    """An intercept, a slope on e4 and (1 | country) beside the process, by the equations of universal kriging."""
    country = table.country.to_numpy()
    k = (ConstantKernel(SHARED["gp_nu"]) * ard(SHARED))(scaled) + 0.4**2 * (country[:, None] == country)
    design = np.column_stack([np.ones(len(table)), table.e4])

    def krige(known, wanted):
        noisy = k[np.ix_(known, known)] + SHARED["sigma"] ** 2 * np.eye(len(known))
        system = np.block([[noisy, design[known]], [design[known].T, np.zeros((2, 2))]])
        right = np.vstack([k[np.ix_(known, wanted)], design[wanted].T])
        weights = linalg.solve(system, right)
        return weights[: len(known)].T @ y[known], np.sqrt(np.diag(k)[wanted] - (weights * right).sum(0)), noisy

    rows = np.arange(FITTED)
    mean, sd, noisy = krige(rows, np.arange(FITTED, len(table)))
    whitened = linalg.solve(noisy, design[rows])
    error = linalg.inv(design[rows].T @ whitened)
    beta = error @ whitened.T @ y
    left_out = [krige(np.delete(rows, row), [row]) for row in rows]
    return {
        "parameters": {**SHARED, "sd_country__Intercept": 0.4},
        "height": stats.multivariate_normal(design[rows] @ beta, noisy).logpdf(y),
        "estimates": beta,
        "errors": np.sqrt(np.diag(error)),
        "mean": mean,
        "latentSd": sd,
        "leftOutMean": [own[0][0] for own in left_out],
        "leftOutSd": [np.hypot(own[1][0], SHARED["sigma"]) for own in left_out],
    }


def posterior():
    """gp_gamma_e2 ~ lognormal(0, 1), sigma ~ exponential(1) and Intercept ~ normal(0, 1), on a grid in the logarithms."""
    grid = [(g, s) for g in np.exp(np.linspace(-6, 6, 90)) for s in np.exp(np.linspace(-3, 1, 90))]
    heights, values = [], []
    for gamma, sigma in grid:
        noisy = 0.7 * np.exp(-gamma * (x[:, 1, None] - x[:, 1]) ** 2) + sigma**2 * np.eye(FITTED) + 1
        prior = stats.norm.logpdf(np.log(gamma)) + stats.expon.logpdf(sigma) + np.log(sigma)
        heights.append(stats.multivariate_normal(cov=noisy).logpdf(y) + prior)
        values.append([gamma, sigma, linalg.solve(noisy, y).sum()])
    weights = np.exp(np.array(heights) - max(heights))
    return dict(zip(["gp_gamma_e2", "sigma", "b_Intercept"], weights @ np.array(values) / weights.sum()))


reference = {
    "kernels": kernels,
    "optimum": searched.log_marginal_likelihood_value_,
    "beside": beside(),
    "posterior": posterior(),
}
with open("test/analysis/gp/reference.json", "w") as file:
    json.dump(reference, file, default=np.ndarray.tolist)
    file.write("\n")
