// The letters that the page sets for family parameters that are named after them.

const GREEK = new Map(
  Object.entries({
    alpha: "α",
    beta: "β",
    kappa: "κ",
    lambda: "λ",
    mu: "μ",
    nu: "ν",
    phi: "φ",
    sigma: "σ",
    tau: "τ",
    theta: "θ",
  }),
);

export const symbolFor = (name: string): string => GREEK.get(name) ?? name;
