"""How the estimates of all curves vary together over cases, one file per method."""
