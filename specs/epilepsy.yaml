# yaml-language-server: $schema=schema.json
# Data: Thall and Vail 1990, from brms.
title: Seizure counts in a trial of progabide (Thall and Vail 1990)
data: data/epilepsy.csv
derive:
  # The baseline covers eight weeks and each visit two.
  log_base: log(Base / 4) - mean(log(Base / 4))
models:
  poisson:
    formula: count ~ poisson(zAge + log_base * Trt + (1|patient))
  overdispersed:
    formula: count ~ nb(zAge + log_base * Trt + (1|patient))
