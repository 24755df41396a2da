# brms on CmdStan with its defaults. Usage: Rscript brms_family.R TABLE MODEL SEED
# MODEL is JSON with `derive`, `formula`, `family` and `priors`. Prints, as JSON, the seconds up to the finished fit,
# the smallest bulk ESS and the divergences.
started <- Sys.time()
suppressMessages({library(brms); library(posterior)})
args <- commandArgs(TRUE)
d <- read.csv(args[1])
model <- jsonlite::fromJSON(args[2])
for (name in names(model$derive)) d[[name]] <- as.numeric(eval(str2lang(model$derive[[name]]), d))

# A key such as zi_b is the class b of the parameter zi.
priors <- do.call(c, lapply(names(model$priors), function(key) {
  parts <- rev(strsplit(key, "_")[[1]])
  set_prior(model$priors[[key]], class = parts[1], dpar = if (length(parts) > 1) parts[2] else "")
}))
fit <- brm(eval(str2lang(paste0("bf(", model$formula, ")"))), d, eval(str2lang(model$family)), prior = priors,
           backend = "cmdstanr", cores = parallel::detectCores(), seed = as.integer(args[3]), refresh = 0, silent = 2)
seconds <- as.numeric(Sys.time() - started, units = "secs")
draws <- as_draws(fit, variable = "^(b_|sd_|r_|shape$|sigma$|nu$|phi$|xi$|zi$|hu$)", regex = TRUE)
steps <- nuts_params(fit)
divergences <- sum(steps$Value[steps$Parameter == "divergent__"])
ess <- min(summarise_draws(draws, ess_bulk)$ess_bulk)
cat("\n", jsonlite::toJSON(list(seconds = seconds, ess = ess, divergences = divergences), auto_unbox = TRUE), "\n")
