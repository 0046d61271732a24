"""Alerts for Gatekeeper."""

from tools.generate.alerts.gatekeeper import policies, replicas, series
from tools.generate.alerts.rules import Rule

RULES: list[Rule] = [*series.RECORDS, *policies.ALERTS, *replicas.ALERTS]
