"""From estimates and their covariance to intervals and tests."""
