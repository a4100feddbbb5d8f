"""The parts of the Results step."""
