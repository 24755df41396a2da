# yaml-language-server: $schema=schema.json
# Data: Lesnoff et al. 2004, from R's lme4.
title: Bovine pleuropneumonia in Ethiopian herds (Lesnoff et al. 2004)
data: data/cbpp.csv
models:
  herds:
    formula: incidence ~ binomial(factor(period) + (1|herd), trials = size)
    priors:
      b: normal(0, 2.5)
      sd: exponential(1)
