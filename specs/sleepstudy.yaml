# yaml-language-server: $schema=schema.json
# Data: Belenky et al. 2003, from R's lme4.
title: Reaction times under sleep restriction (Belenky et al. 2003)
data: data/sleepstudy.csv
models:
  intercepts:
    # As pasted from lme4 or brms, with the family beside it.
    formula: Reaction ~ Days + (1 | Subject)
    family: normal
  slopes:
    formula: Reaction ~ normal(Days|Subject)
