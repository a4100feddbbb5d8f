"""Curve models: count tables in, batches of curves out."""
