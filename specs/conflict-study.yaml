# yaml-language-server: $schema=schema.json
# The table is simulated. Nothing here is a finding about Somalia. docs/conflict-study.md walks through this spec.
title: Climate and conflict, from fixed effects to partial pooling (SIMULATED data)
data: data/paper-panel.csv
panel: { unit: region, time: month_year, lat: lat, lon: lon }
derive:
  TA_r: mean(TA, by = region)
  DL_r: mean(DL, by = region)
  PA_r: mean(PA, by = region)
  TA_t: mean(TA, by = month_year)
  DL_t: mean(DL, by = month_year)
  C: sum(PA / median(PA, by = region), by = month_year)
models:
  linear_fe:
    formula: conflict ~ normal(TA + DL + PA + fe(region) + fe(month_year) + fe(region:month))
    method: ml
    errors: { type: conley, km: 263, lags: 4, time_kernel: uniform }
  nb_fe_ml:
    formula: conflict ~ nb(TA + DL + PA + fe(region) + fe(month_year))
    method: ml
    errors: { type: iid }
  nb_fe:
    formula: conflict ~ nb(TA + DL + PA + fe(region) + fe(month_year))
    priors:
      Intercept: normal(0, 5)
      b: normal(0, 2.5)
      fe: normal(0, 3)
      shape: exponential(1)
  nb_regions:
    formula: conflict ~ nb(TA|region + DL|region + PA|region + TA_r + DL_r + PA_r + fe(month_year))
    priors:
      Intercept: normal(0, 5)
      b: normal(0, 2.5)
      fe: normal(0, 3)
      sd: exponential(1)
      cor: lkj(2)
      shape: exponential(1)
  nb_pooled:
    formula: conflict ~ nb(TA|region + DL|region + PA|region + TA_r + DL_r + PA_r + TA_t + DL_t + C + (1|month_year))
    priors:
      Intercept: normal(0, 5)
      b: normal(0, 2.5)
      sd: exponential(1)
      cor: lkj(2)
      shape: exponential(1)
  normal_fe:
    formula: conflict ~ normal(TA + DL + PA + fe(region) + fe(month_year))
  normal_regions:
    formula: conflict ~ normal(TA|region + DL|region + PA|region + TA_r + DL_r + PA_r + fe(month_year))
  normal_pooled:
    formula: conflict ~ normal(TA|region + DL|region + PA|region + TA_r + DL_r + PA_r + TA_t + DL_t + C + (1|month_year))
checks:
  statistics:
    busy_months: mean(y >= 10)
  prior_predictive: true
scenarios:
  one_sd_warmer:
    set:
      TA: TA + sd(TA)
    models: [nb_fe, nb_pooled]
validate:
  kfold: 5
  units: { folds: 3 }
  periods: { folds: 3 }
  forward: { folds: 3, horizon: 12 }
  models: [nb_pooled]
