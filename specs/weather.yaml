# yaml-language-server: $schema=schema.json
# Both tables are simulated, by scripts/simulate-weather.ts. Nothing here is a finding about any place.
title: From raw weather to projected conflict (SIMULATED data)
data: data/simulated-weather.csv
panel: { unit: region, time: time }
# Events are counted from 1997. Windows, runs and normals still see the weather from 1980.
filter: year(time) >= 1997
derive:
  # Against the same region and calendar month in 1980–2009, in SDs, and averaged over three months.
  TA: rolling_mean(std_anomaly(temp, baseline = year(time) <= 2009), 3)
  PA: rolling_mean(std_anomaly(rain, baseline = year(time) <= 2009), 3)
  DL: run_length(TA > 0)
  # A scenario leaves the means of regions as fitted, and moves those of periods.
  TA_r: mean(TA, by = region)
  DL_r: mean(DL, by = region)
  PA_r: mean(PA, by = region)
  TA_t: mean(TA, by = time)
  DL_t: mean(DL, by = time)
  # This forcing divides by medians near zero, and gets a warning. mean(scale(PA, by = region), by = time) is stable.
  C: sum(PA / median(PA, by = region), by = time)
models:
  fixed:
    formula: conflict ~ nb(TA + DL + PA + fe(region))
    method: ml
  pooled:
    formula: conflict ~ nb(TA|region + DL|region + PA|region + TA_r + DL_r + PA_r + TA_t + DL_t + C + (1|time))
scenarios:
  one_sd:
    set:
      TA: TA + sd(TA)
  twenties:
    data: data/simulated-climate.csv
    climate_model: gcm
    filter: year(time) >= 2020
    baseline: year(time) <= 2009
    draws: 400
