# The cases of bench/suites/terms.ts for brms_fit.R, which has read the table into `d`.
for (lag in 1:3) d[[paste0("PA", lag)]] <- ave(d$PA, d$region, FUN = function(x) c(rep(NA, lag), head(x, -lag)))
d$step <- as.integer(factor(d$month_year))
d <- if (args[1] == "ar1") d[d$region == "Banaadir", ] else d[d$year <= 2002, ]
d <- transform(d, DL_r = ave(DL, region), north = factor(lat > 5), region = factor(region),
               bin = cut(PA, c(-Inf, -0.5, 0.5, Inf), right = FALSE))
steps <- unique(d$step)
walk <- structure(outer(steps, steps, pmin), dimnames = list(steps, steps))

grouped <- c(usual, shape = "exponential(1)")
smoothed <- c(grouped, sds = "exponential(1)")
switch(args[1],
  `shapes-and-lags` = list(conflict ~ TA + I(TA^2) + bin + PA1 + PA2 + PA3 + pmax(DL - 6, 0) + DL + DL_r + (1 | region),
                           negbinomial(), grouped),
  splines = list(conflict ~ s(TA, bs = "cr") + north + s(PA, by = north, bs = "cr") + (1 | region), negbinomial(), smoothed),
  `pooled-splines` = list(conflict ~ s(TA, bs = "cr", k = 5) + s(TA, region, bs = "fs", xt = "cr", k = 5),
                          negbinomial(), smoothed[names(smoothed) != "sd"]),
  `random-walk` = list(conflict ~ TA + (1 | region) + (1 | gr(step, cov = walk)), negbinomial(), grouped,
                       data2 = list(walk = walk)),
  ar1 = list(conflict ~ TA + ar(step, cov = TRUE), poisson(), c(usual[1:2], sderr = "exponential(1)"))
)
