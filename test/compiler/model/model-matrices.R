# Writes model-matrices.json, R's design matrices for a small table: Rscript model-matrices.R
table <- expand.grid(f = c("a", "b", "c"), g = c("u", "v"), k = c(2, 10), stringsAsFactors = FALSE)
table$x <- c(3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8)
table$z <- c(2, 7, 1, 8, 2, 8, 1, 8, 2, 8, 4, 5)
table$y <- 1:12
formulas <- c(
  "1", "x + z", "x:z + z", "z:x + x + z", "x * z - x", "0 + x", "x - 1", "-1 + x", "0 + x + 1", "1 + x + 0",
  "f", "0 + f", "0 + f + g", "0 + x + g + f", "f * g", "0 + f * g", "f:g", "0 + f:g", "f + f:g", "g + f:g",
  "x:f", "x + x:f", "f + x:f", "0 + x:f", "0 + x + x:f", "0 + x:f + g", "x:f + x:g", "x:z + x:f", "f:g + x:f",
  "f/g", "f/x", "(f + g)/x", "f/g/factor(k)", "(x + z):f", "(x + z):(f + g)", "(f + g) * x", "f * g * factor(k)",
  "f * g * x - f:g", "f * g * x - f:g:x", "f * g - f", "f:g:factor(k) + f:g", "factor(k) + x", "x + x + x:x",
  "log(x) * g", "I(x * z) + I(x^2)", "x + offset(z)", "(x + z) - z", "x - x + z + x:z", "(x + f - 1)"
)
matrices <- lapply(formulas, function(terms) {
  design <- model.matrix(as.formula(paste("y ~", terms)), table)
  list(terms = jsonlite::unbox(terms), labels = colnames(design), columns = unname(t(design)))
})
csv <- paste(capture.output(write.csv(table, row.names = FALSE, quote = FALSE)), collapse = "\n")
jsonlite::write_json(list(csv = jsonlite::unbox(csv), matrices = matrices), "model-matrices.json", digits = 14)
