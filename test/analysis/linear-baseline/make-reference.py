"""Writes reference.json: scikit-learn's RidgeCV forecasts of the last rows of simulated tables. Run it in this folder."""
import json

import numpy as np, pandas as pd
from sklearn.linear_model import RidgeCV

table = pd.read_csv("../../../specs/data/paper-events.csv")
x, y = table.loc[:, "e1":"c25"].to_numpy(), np.log10(table.IDP.to_numpy())
HELD_OUT = 8


def case(rows):
    centred = x - x[:rows].mean(0)
    columns = centred / np.linalg.norm(centred[:rows], axis=0)
    ridge = RidgeCV(alphas=10 ** (np.arange(-32, 17) / 4)).fit(columns[:rows], y[:rows])
    return {"rows": rows, "forecast": ridge.predict(columns[-HELD_OUT:]).tolist()}


json.dump([case(rows) for rows in (30, 47, 170)], open("reference.json", "w"))
