# Writes terms.json: a simulated panel, and what lm and mgcv make of it. Usage: Rscript test/compiler/model/terms.R
suppressMessages(library(mgcv))
set.seed(7)
times <- setdiff(1:34, c(12, 20:22))
d <- expand.grid(t = times, g = letters[1:8])
n <- nrow(d)
g <- as.integer(d$g)
d$f <- factor(ifelse(g %% 2 == 0, "dry", "wet"))
d$x <- round(rnorm(n) + rnorm(8, 0, 0.4)[g], 3)
walk <- cumsum(rnorm(34, 0, 0.3))
d$y <- round(sin(1.5 * d$x) + 0.3 * (d$f == "wet") * d$x^2 + rnorm(8, 0, 0.3)[g] * cos(2 * d$x) + rnorm(n, 0, 0.4), 3)
d$z <- round(0.5 * d$x + walk[d$t] + rnorm(n, 0, 0.7), 3)
d$count <- rpois(n, exp(1.5 + sin(1.5 * d$x)))
csv <- function(rows) paste(capture.output(write.csv(rows, row.names = FALSE, quote = FALSE)), collapse = "\n")

# The next period of every unit, some of it beyond the range of x.
new <- data.frame(t = 35, g = factor(letters[1:8]), x = c(-4, -1.2, -0.5, 0, 0.5, 0.9, 1.6, 4.5))
new$f <- factor(ifelse(1:8 %% 2 == 0, "dry", "wet"))
with_lags <- function(rows) {
  for (lag in 1:2) rows[[paste0("x", lag)]] <- d$x[match(paste(rows$g, rows$t - lag), paste(d$g, d$t))]
  rows$mean <- tapply(d$x, d$g, mean)[rows$g]
  rows
}
bin <- function(x, cuts) cut(x, c(-Inf, cuts, Inf), right = FALSE)
quartiles <- quantile(d$x, 1:3 / 4)
centre <- mean(d$x)
spread <- sd(d$x)
least_squares <- lapply(list(
  "poly(x, 3)" = y ~ poly(x, 3),
  "poly(x, 2, raw = TRUE) * f" = y ~ poly(x, 2, raw = TRUE) * f,
  "poly(exp(scale(x)), 2)" = y ~ poly(exp((x - centre) / spread), 2),
  "bins(x, -0.5, 0.5, 1, ref = 0)" = y ~ relevel(bin(x, c(-0.5, 0.5, 1)), 2),
  "0 + bins(x, n = 4)" = y ~ 0 + bin(x, quartiles),
  "x + hinge(x, c(-1, 1))" = y ~ x + pmax(x + 1, 0) + pmax(x - 1, 0),
  "lags(x, 2)" = y ~ x + x1 + x2,
  "lags(hinge(x, 0), 1:2)" = y ~ pmax(x1, 0) + pmax(x2, 0),
  "within_between(x, by = g)" = y ~ x + mean
), function(formula) {
  fit <- lm(formula, with_lags(d))
  list(coefficients = unname(coef(fit)), predicted = as.vector(predict(fit, with_lags(new))))
})
# Each total is a coefficient of its own in another spelling of its model.
totals <- list(
  cumulative = unname(coef(lm(y ~ x + I(x1 - x) + I(x2 - x), with_lags(d)))[2]),
  between = unname(coef(lm(y ~ mean + I(x - mean), with_lags(d)))[2])
)

spline <- gam(y ~ s(x, bs = "cr", k = 8), data = d, method = "REML")
inside <- new[2:7, ]
smooth <- function(formula, family = gaussian()) {
  fit <- gam(formula, family, d, method = "REML")
  lapply(predict(fit, inside, se.fit = TRUE, unconditional = TRUE), as.vector)
}
smooths <- list(
  "count ~ poisson(s(x))" = smooth(count ~ s(x, bs = "cr"), poisson()),
  "y ~ normal(s(x, by = f))" = smooth(y ~ f + s(x, by = f, bs = "cr")),
  "y ~ normal(s(x)|g)" = smooth(y ~ s(x, bs = "cr") + s(x, g, bs = "fs", xt = "cr"))
)

# With known variances, a penalised fit is the exact posterior. Periods without rows are bridged and forecast.
periods <- function(covariance) {
  rows <- list(z = d$z, x = d$x, U = outer(d$t, 1:40, "==") + 0)
  fit <- gam(z ~ x + U, data = rows, scale = 0.49, paraPen = list(U = list(0.49 * solve(covariance), sp = 1)))
  list(mean = unname(coef(fit)), sd = sqrt(diag(unname(fit$Vp))))
}
processes <- list(ar1 = periods(0.64 * (-0.6)^abs(outer(1:40, 1:40, "-"))), rw = periods(0.09 * outer(1:40, 1:40, pmin)))

# The predictor at the average row, with x at some of an effect plot's 160 points, and after a lasting rise in z.
lagged <- na.omit(transform(d, z1 = z[match(paste(g, t - 1), paste(g, t))]))
counts <- glm(count ~ x + I(x^2) + z + z1 + g, poisson(), lagged)
average <- colMeans(model.matrix(counts))
curve <- lapply(c(0, 60, 159), function(at) {
  x <- min(lagged$x) + diff(range(lagged$x)) * at / 159
  row <- replace(average, 2:3, c(x, x^2))
  list(at = at, eta = sum(row * coef(counts)), se = sqrt(drop(row %*% vcov(counts) %*% row)))
})
rise <- signif(sd(lagged$z), 2)
lasting <- list(rise = rise, change = exp(sum(average * coef(counts))) * expm1(rise * sum(coef(counts)[4:5])))

jsonlite::write_json(list(
  csv = csv(d), new = csv(new), inside = csv(inside), leastSquares = least_squares, totals = totals,
  spline = list(edf = sum(spline$edf), predicted = as.vector(predict(spline, new))),
  smooths = smooths, processes = processes, curve = curve, lasting = lasting
), "test/compiler/model/terms.json", auto_unbox = TRUE, digits = I(10))
