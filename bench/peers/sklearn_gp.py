"""scikit-learn's Gaussian process with the kernel dot + ard. Usage: sklearn_gp.py JOB.json

The job names a table and its inputs. Without `splits`, all rows are fitted once. With them, each lists the held-out rows
of one fit. Every fit makes one start, where tildefit makes its first. Prints the results as JSON.
"""
import json, sys, time, warnings

started = time.time()
import numpy as np, pandas as pd
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, DotProduct, WhiteKernel

# Every idle input ends at its bound, with a warning.
warnings.simplefilter("ignore")
job = json.load(open(sys.argv[1]))
table = pd.read_csv(job["table"])
x, y = table[job["inputs"]].to_numpy(), np.log10(table.IDP.to_numpy())


def fit(training):
    centre, sd, level = x[training].mean(0), x[training].std(0, ddof=1), y[training].mean()
    inputs, response = (x[training] - centre) / sd, y[training] - level
    quarter = response.var() / 4
    scale = np.sqrt((inputs**2).sum(1).mean())
    kernel = DotProduct(0, "fixed") + ConstantKernel(quarter) * RBF(np.full(len(sd), scale)) + WhiteKernel(quarter)
    began = time.time()
    process = GaussianProcessRegressor(kernel).fit(inputs, response)
    return process, time.time() - began, lambda rows: level + process.predict((x[rows] - centre) / sd)


rows = np.arange(len(y))
if "splits" in job:
    errors = [fit(np.delete(rows, held))[2](held) - y[held] for held in job["splits"]]
    print(json.dumps({"rmse": [np.sqrt(np.mean(error**2)) for error in errors]}))
else:
    process, seconds, _ = fit(rows)
    height = process.log_marginal_likelihood_value_
    print(json.dumps({"seconds": seconds, "processSeconds": time.time() - started, "height": height}))
