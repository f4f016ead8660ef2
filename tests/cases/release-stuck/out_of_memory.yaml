# The kill is the cause, and the loop its symptom.
expect: warn
audit: true
cluster:
  - {base: unready-web}
  - {base: unready-pod, status: {containerStatuses: [{name: web, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 137, reason: OOMKilled}}}]}}
