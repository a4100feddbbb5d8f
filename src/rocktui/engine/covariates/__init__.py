"""Results by subgroup, and curves adjusted for covariates."""
