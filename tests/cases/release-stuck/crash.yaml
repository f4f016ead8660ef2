# The termination message is the end of the log, and stays hidden.
expect: warn
audit: true
cluster:
  - {base: unready-web}
  - {base: unready-pod, status: {containerStatuses: [{name: web, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, message: "password hunter2"}}}]}}
