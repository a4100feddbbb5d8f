"""The four steps: Input, Fitting, Analysis and Results."""
