# Its pods are not read.
expect: quiet
audit: true
cluster:
  - {base: unready-web, status: {readyReplicas: 1, unavailableReplicas: null}}
  - {base: unready-pod, status: {containerStatuses: [{name: web, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1}}}]}}
forbidden: [pods]
