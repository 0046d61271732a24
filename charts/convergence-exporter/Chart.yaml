apiVersion: v2
name: convergence-exporter
description: Prometheus exporter for whether what Kubernetes operators were told is really in effect
type: application
version: 0.3.0
appVersion: 0.3.0
