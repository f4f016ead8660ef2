# The rules of the PrometheusRule. A test holds their queries to the metrics that forecheck serves.
alerts:
  - alert: ForecheckDown
    expr: absent(up{job="forecheck"} == 1)
    for: 5m
    labels: {severity: critical}
    annotations: {summary: "No replica answers. New or relabelled runner sets are refused, and all else goes unchecked."}
  - alert: ForecheckCertificateExpiring
    expr: min by (certificate) (forecheck_certificate_expiry_timestamp_seconds) - time() < 14 * 86400
    for: 1h
    labels: {severity: critical}
    annotations: {summary: "A certificate of forecheck expires within two weeks and has not been renewed."}
  - alert: ForecheckReloadFailing
    expr: max by (what) (forecheck_reload_failing) == 1
    for: 15m
    labels: {severity: warning}
    annotations: {summary: "forecheck cannot load its config, certificate or webhook configurations, and is using the last good one."}
  - alert: ForecheckWatchUnhealthy
    expr: min by (resource) (forecheck_watch_healthy) == 0
    for: 15m
    labels: {severity: warning}
    annotations: {summary: "A watch is down, so every review reads from the API server."}
  - alert: ForecheckLookupsFailing
    expr: sum(increase(forecheck_lookups_total{result!="ok"}[15m])) > 0.5 * sum(increase(forecheck_lookups_total[15m]))
    for: 15m
    labels: {severity: warning}
    annotations: {summary: "Most lookups fail, so writes are admitted unchecked."}
  - alert: ForecheckOverloaded
    expr: sum(rate(forecheck_reviews_total{outcome="shed"}[5m])) > 0
    for: 10m
    labels: {severity: warning}
    annotations: {summary: "forecheck is shedding reviews. Add replicas."}
  - alert: ForecheckReviewsShed
    expr: sum(increase(forecheck_reviews_total{outcome="shed"}[10m])) > 0
    labels: {severity: info}
    annotations: {summary: "forecheck shed reviews in a burst, so some writes were not judged."}
  - alert: ForecheckDenials
    expr: sum by (rule) (increase(forecheck_decisions_total{action="deny"}[10m])) > 0
    labels: {severity: warning}
    annotations: {summary: "Rule {{ $labels.rule }} denied a write. The log and the PreconditionDenied Events name it."}
