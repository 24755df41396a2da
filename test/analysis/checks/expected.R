# Writes expected.json. Run it in this folder.
# The samples follow a rule that the tests repeat, so that they need not be stored.
sample_of <- function(n, power) (((1:n)^2 * 0.6180339887) %% 1)^power
cases <- expand.grid(size = c(5, 8, 11, 12, 40, 99, 100, 700, 5000), power = c(1, 1.15))
tests <- lapply(seq_len(nrow(cases)), function(at) {
  u <- sample_of(cases$size[at], cases$power[at])
  ks <- ks.test(u, "punif")
  sw <- shapiro.test(qnorm(u))
  list(size = cases$size[at], power = cases$power[at],
       d = unname(ks$statistic), ks_p = ks$p.value, w = unname(sw$statistic), sw_p = sw$p.value)
})

panel <- read.csv("../../../specs/data/paper-panel.csv")
left <- resid(lm(cbind(TA, DL, PA) ~ region + month_year, panel))
awdal <- panel[panel$region == "Awdal", ]
fit <- lm(conflict ~ TA + DL + PA + region + month_year, panel)
regressors <- list(raw = cor(panel$TA, panel$DL), within = cor(left)[1, 2], awdal = cor(awdal$TA, awdal$DL),
                   vif = unname(diag(solve(cor(left)))), w = unname(shapiro.test(resid(fit))$statistic))
writeLines(jsonlite::toJSON(list(tests = tests, regressors = regressors), auto_unbox = TRUE, digits = NA), "expected.json")
