# Rendered from manifests/chart/templates/monitoring.yaml by `make manifests`. Edit that file.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: forecheck
  namespace: "forecheck"
  labels:
    app.kubernetes.io/name: forecheck
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/name: forecheck
  podMetricsEndpoints:
    - port: health
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: forecheck
  namespace: "forecheck"
  labels:
    app.kubernetes.io/name: forecheck
spec:
  groups:
    - name: forecheck
      rules:
        - alert: ForecheckDown
          annotations:
            summary: No replica answers. New or relabelled runner sets are refused, and all
              else goes unchecked.
          expr: absent(up{job="forecheck"} == 1)
          for: 5m
          labels:
            severity: critical
        - alert: ForecheckCertificateExpiring
          annotations:
            summary: A certificate of forecheck expires within two weeks and has not been
              renewed.
          expr: min by (certificate) (forecheck_certificate_expiry_timestamp_seconds) - time()
            < 14 * 86400
          for: 1h
          labels:
            severity: critical
        - alert: ForecheckReloadFailing
          annotations:
            summary: forecheck cannot load its config, certificate or webhook configurations,
              and is using the last good one.
          expr: max by (what) (forecheck_reload_failing) == 1
          for: 15m
          labels:
            severity: warning
        - alert: ForecheckWatchUnhealthy
          annotations:
            summary: A watch is down, so every review reads from the API server.
          expr: min by (resource) (forecheck_watch_healthy) == 0
          for: 15m
          labels:
            severity: warning
        - alert: ForecheckLookupsFailing
          annotations:
            summary: Most lookups fail, so writes are admitted unchecked.
          expr: sum(increase(forecheck_lookups_total{result!="ok"}[15m])) > 0.5 * sum(increase(forecheck_lookups_total[15m]))
          for: 15m
          labels:
            severity: warning
        - alert: ForecheckOverloaded
          annotations:
            summary: forecheck is shedding reviews. Add replicas.
          expr: sum(rate(forecheck_reviews_total{outcome="shed"}[5m])) > 0
          for: 10m
          labels:
            severity: warning
        - alert: ForecheckReviewsShed
          annotations:
            summary: forecheck shed reviews in a burst, so some writes were not judged.
          expr: sum(increase(forecheck_reviews_total{outcome="shed"}[10m])) > 0
          labels:
            severity: info
        - alert: ForecheckDenials
          annotations:
            summary: Rule {{ $labels.rule }} denied a write. The log and the PreconditionDenied
              Events name it.
          expr: sum by (rule) (increase(forecheck_decisions_total{action="deny"}[10m])) >
            0
          labels:
            severity: warning
