# It has been replaced.
expect: quiet
audit: true
cluster:
  - {base: unready-web}
  - {base: unready-pod, status: {phase: Failed, message: low on memory}}
