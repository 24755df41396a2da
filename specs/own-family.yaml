# yaml-language-server: $schema=schema.json
# Data: Belenky et al. 2003, from R's lme4.
title: Right-skewed reaction times, with a family of your own (Belenky et al. 2003)
data: data/sleepstudy.csv
# Days 0 and 1 were for adaptation and training.
filter: Days >= 2
families:
  gumbel:
    support: real
    parameters:
      mu:
        link: identity
      scale:
        link: log
        prior: exponential(1 / sd(y))
    let:
      z: (y - mu) / scale
    log_density: -log(scale) - z - exp(-z)
    cdf: exp(-exp(-z))
    draw: mu - scale * log(-log(uniform_rng(0, 1)))
models:
  skewed:
    formula: Reaction ~ gumbel(Days|Subject)
