# The table is SIMULATED: 229 events in 27 countries, with 20 event and 25 country covariates.
# log10(IDP) depends on e1, e2, e3 × e4 and c1, and on nothing else.
title: Drivers of displacement (SIMULATED data)
data: data/paper-events.csv
models:
  main:
    formula: log10(IDP) ~ normal(gp(columns(e1, c25)))
    method: ml
subsets:
  Africa: continent == "Africa"
  Asia: continent == "Asia"
  flood: hazard == "flood"
  storm: hazard == "storm"
validate:
  splits: 100
  units: { by: country, folds: 5 }
drivers:
  totals: { of: IDP, by: country }
