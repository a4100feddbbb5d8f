"""Truths that are not a plain yes or no, known for every case."""
