# yaml-language-server: $schema=schema.json
# The table is simulated. Nothing here is a finding about Somalia.
title: Heat, drought and conflict by region (SIMULATED data)
data: data/paper-panel.csv
models:
  pooled:
    # Each bare bar gives a population slope and its partially pooled deviations by region.
    formula: conflict ~ nb(TA|region + DL|region + (1|month_year))
    priors:
      Intercept: normal(0, 5)
      b: normal(0, 2.5)
      sd: exponential(1)
      cor: lkj(2)
      shape: exponential(1)
