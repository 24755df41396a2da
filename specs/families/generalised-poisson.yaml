description: Counts with mean mu and variance mu / (1 - lambda)², whose tail is heavier than nb's (Consul and Jain 1973)
support: count
parameters:
  mu:
    link: log
  lambda:
    link: logit
    prior: beta(1, 2)
let:
  theta: mu * (1 - lambda)
  rate: theta + lambda * y
log_density: log(theta) + (y - 1) * log(rate) - rate - lgamma(y + 1)
mean: mu
