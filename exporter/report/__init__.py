"""The lapses of a range of time, from the history that Prometheus holds."""
