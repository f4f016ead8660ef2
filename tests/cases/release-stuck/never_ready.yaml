# Only an Event tells what the probe got.
expect: warn
audit: true
cluster:
  - {base: unready-web}
  - {base: unready-pod, status: {containerStatuses: [{name: web, state: {running: {}}}]}}
  - {base: event-of-pod, reason: Unhealthy, message: "Readiness probe failed: HTTP probe failed with statuscode: 503"}
