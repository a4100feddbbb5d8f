"""Sample size, power and simulated studies. `scenario` and `plans` need no NumPy."""
