"""The statistics: NumPy and SciPy only, no files and no printing."""
