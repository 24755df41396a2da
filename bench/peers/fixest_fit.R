# fixest on all cores, with the fastest readers that R has. Usage: Rscript fixest_fit.R CASE TABLE
# Prints, as JSON, the seconds since R started, and the first coefficient with its standard error.
suppressMessages(library(fixest))
args <- commandArgs(TRUE)
setFixest_nthreads(parallel::detectCores())
setFixest_notes(FALSE)
d <- if (endsWith(args[2], ".parquet")) nanoparquet::read_parquet(args[2]) else data.table::fread(args[2], nThread = parallel::detectCores())

fit <- switch(args[1],
  `migration-ppml` = fepois(mig_flow ~ temp_anom + precip_anom + log(dist) + contiguity | origin + destination^period, d, vcov = ~origin),
  `million-rows` = feols(y ~ x1 + x2 | worker + firm, d, vcov = ~worker)
)
table <- coeftable(fit)
cat(sprintf('\n{"seconds": %.3f, "estimate": %.12g, "se": %.12g}\n', proc.time()[["elapsed"]], table[1, 1], table[1, 2]))
