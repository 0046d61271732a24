"""Rules in CEL: a superset of Flux's `healthCheckExprs`. docs/rules.md gives their format."""
