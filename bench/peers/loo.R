# Times R's loo on a log likelihood that is already worked out. Usage: loo.R FILE DRAWS ROWS
arguments <- commandArgs(trailingOnly = TRUE)
size <- as.integer(arguments[2:3])
log_lik <- matrix(readBin(arguments[1], "double", prod(size)), size[1], size[2])
invisible(loadNamespace("loo"))

# Forking does not always pay, so loo gets the better of one core and all of them.
runs <- lapply(unique(c(1, parallel::detectCores())), function(cores) {
  seconds <- system.time(result <- suppressWarnings(loo::loo(log_lik, r_eff = 1, cores = cores)))[["elapsed"]]
  list(seconds = seconds, elpd = result$estimates["elpd_loo", "Estimate"])
})
best <- runs[[which.min(sapply(runs, `[[`, "seconds"))]]
cat(jsonlite::toJSON(best, auto_unbox = TRUE, digits = NA), "\n")
