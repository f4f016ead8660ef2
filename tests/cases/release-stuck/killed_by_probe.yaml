# It looks like a crash.
expect: warn
audit: true
cluster:
  - {base: unready-web}
  - {base: unready-pod, status: {containerStatuses: [{name: web, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 137}}}]}}
  - {base: event-of-pod, reason: Unhealthy, message: "Liveness probe failed: connection refused"}
