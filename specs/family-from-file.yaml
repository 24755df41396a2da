# yaml-language-server: $schema=schema.json
# Data: Thall and Vail 1990, from brms.
title: Seizure counts under a family from a file, alone and with extra zeros (Thall and Vail 1990)
data: data/epilepsy.csv
families:
  genpois: families/generalised-poisson.yaml
models:
  built_in:
    formula: count ~ nb(zBase + Trt + (1|patient))
  own:
    formula: count ~ genpois(zBase + Trt + (1|patient))
  own_with_zeros:
    formula: count ~ zero_inflated_genpois(zBase + Trt + (1|patient))
