"""What builds, measures and exercises the exporter. None of it is shipped."""
