# A young pod may fail its probe.
expect: quiet
audit: true
cluster:
  - {base: unready-web}
  - {base: unready-pod, metadata: {creationTimestamp: "2999-01-01T00:00:00Z"}, status: {containerStatuses: [{name: web, state: {running: {}}}]}}
  - {base: event-of-pod, reason: Unhealthy, message: "Readiness probe failed"}
