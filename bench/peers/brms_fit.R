# brms on CmdStan with its defaults. Usage: Rscript brms_fit.R CASE TABLE SEED
# Prints, as JSON, its seconds up to the finished fit and its smallest bulk ESS.
started <- Sys.time()
suppressMessages({library(brms); library(posterior)})
args <- commandArgs(TRUE)
d <- if (endsWith(args[2], ".dta")) haven::zap_labels(haven::read_dta(args[2])) else read.csv(args[2])

usual <- c(Intercept = "normal(0, 5)", b = "normal(0, 2.5)", sd = "exponential(1)")
correlated <- c(usual, cor = "lkj(2)")
case <- switch(args[1],
  card = list(conflict ~ TA + DL + (1 + TA + DL | region) + (1 | month_year), negbinomial(), c(correlated, shape = "exponential(0.1)")),
  model7 = {
    for (v in c("TA", "DL", "PA")) { d[[paste0(v, "_r")]] <- ave(d[[v]], d$region); d[[paste0(v, "_t")]] <- ave(d[[v]], d$month_year) }
    d$C <- ave(d$PA / ave(d$PA, d$region, FUN = median), d$month_year, FUN = sum)
    list(conflict ~ TA + DL + PA + TA_r + DL_r + PA_r + TA_t + DL_t + C + (1 + TA + DL + PA | region) + (1 | month_year),
         negbinomial(), c(correlated, shape = "exponential(1)"))
  },
  sleepstudy = list(Reaction ~ Days + (Days | Subject), gaussian(),
                    c(Intercept = "normal(300, 100)", b = "normal(0, 50)", sd = "exponential(0.02)", cor = "lkj(2)", sigma = "exponential(0.02)")),
  `cbpp-binomial` = list(incidence | trials(size) ~ factor(period) + (1 | herd), binomial(), usual),
  `epilepsy-poisson` = list(count ~ zAge + zBase * Trt + (1 | patient) + (1 | obs), poisson(), usual),
  `burke-bernoulli` = {
    d <- d[d$year_actual <= 2002, ]
    list(war_prio_new ~ temp_all + prec_all + (1 | ccode) + (1 | year_actual), bernoulli(), usual)
  },
  `hendrix-nb` = {
    d$rain <- d$GPCP_precip_mm_deviation_sd
    d$rain2 <- d$rain^2
    list(events_no_onset ~ rain + rain2 + polity2 + offset(log_pop_pwt) + (1 + rain | ccode) + (1 | year), negbinomial(),
         c(replace(correlated, "Intercept", "normal(-7, 5)"), shape = "exponential(1)"))
  },
  source("bench/peers/terms.R")$value
)

fit <- brm(case[[1]], d, case[[2]], data2 = case$data2, prior = set_prior(unname(case[[3]]), names(case[[3]])), backend = "cmdstanr",
           cores = parallel::detectCores(), seed = as.integer(args[3]), refresh = 0, silent = 2)
seconds <- as.numeric(Sys.time() - started, units = "secs")
ess <- summarise_draws(as_draws(fit, variable = "^(b_|sd_|cor_|r_|shape|sigma|bs_|sds_|s_|ar\\[|sderr|err\\[)", regex = TRUE), ess_bulk)$ess_bulk
steps <- nuts_params(fit)
divergences <- sum(steps$Value[steps$Parameter == "divergent__"])
cat("\n", jsonlite::toJSON(list(seconds = seconds, ess = min(ess), divergences = divergences), auto_unbox = TRUE), "\n")
