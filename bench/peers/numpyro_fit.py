"""NumPyro on a benchmark model, as its users would write it. Usage: numpyro_fit.py CASE TABLE SEED.

Prints, as JSON, its seconds up to the last draw and its smallest bulk ESS.
"""
import json, os, sys, time

started = time.time()
os.environ["XLA_FLAGS"] = "--xla_force_host_platform_device_count=4"
import jax, jax.numpy as jnp, numpy as np, numpyro, numpyro.distributions as D, pandas as pd
from numpyro.infer import MCMC, NUTS

case, table, seed = sys.argv[1], sys.argv[2], int(sys.argv[3])
# The response, the population columns, those that vary by the first group, both groups, and the rate of shape's prior.
y, xs, zs, g, t, rate = {
    "card": ("conflict", "TA DL", "TA DL", "region", "month_year", 0.1),
    "model7": ("conflict", "TA DL PA TA_r DL_r PA_r TA_t DL_t C", "TA DL PA", "region", "month_year", 1.0),
    "weekly": ("fatalities", "spei", "spei", "district", "week", 1.0),
    "crossed-binary": ("y", "x", "", "a", "b", None),
}[case]
d = pd.read_csv(table)
if case == "model7":
    for v in ["TA", "DL", "PA"]:
        d[v + "_r"], d[v + "_t"] = d.groupby(g)[v].transform("mean"), d.groupby(t)[v].transform("mean")
    d["C"] = (d.PA / d.groupby(g).PA.transform("median")).groupby(d[t]).transform("sum")
X = d[xs.split()].values
centre = X.mean(0)
X = X - centre
Z = np.c_[np.ones(len(d)), d[zs.split()].values]
g, t, y, k = pd.factorize(d[g])[0], pd.factorize(d[t])[0], d[y].values, Z.shape[1]


def model():
    a = numpyro.sample("a", D.Normal(0, 5))
    b = numpyro.sample("b", D.Normal(0, 2.5).expand([X.shape[1]]))
    s = numpyro.sample("s", D.Exponential(1).expand([k]))
    L = numpyro.sample("L", D.LKJCholesky(k, 2.0)) if k > 1 else jnp.ones((1, 1))
    sw = numpyro.sample("sw", D.Exponential(1))
    shape = numpyro.sample("shape", D.Exponential(rate)) if rate else None
    u = numpyro.deterministic("u", numpyro.sample("z", D.Normal().expand([int(g.max()) + 1, k])) @ (s[:, None] * L).T)
    w = numpyro.deterministic("w", sw * numpyro.sample("zw", D.Normal().expand([int(t.max()) + 1])))
    numpyro.deterministic("a0", a - centre @ b)
    eta = a + X @ b + ((Z * u[g]).sum(1) if k > 1 else u[g, 0]) + w[t]
    numpyro.sample("y", D.NegativeBinomial2(jnp.exp(eta), shape) if rate else D.Bernoulli(logits=eta), obs=y)


mcmc = MCMC(NUTS(model), num_warmup=1000, num_samples=1000, num_chains=4, progress_bar=False)
mcmc.run(jax.random.PRNGKey(seed), extra_fields=("diverging",))
draws = {name: np.array(values) for name, values in mcmc.get_samples(True).items()}
seconds = time.time() - started

import arviz as az

reported = [name for name in ["a0", "b", "s", "sw", "shape", "u", "w"] if name in draws]
ess = min(float(np.nanmin(az.ess(az.convert_to_dataset(draws[name])).x.values)) for name in reported)
print(json.dumps({"seconds": seconds, "ess": ess, "divergences": int(mcmc.get_extra_fields()["diverging"].sum())}))
