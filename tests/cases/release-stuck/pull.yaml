# The registry has no such tag.
expect: warn
audit: true
cluster:
  - {base: unready-web}
  - {base: unready-pod, status: {containerStatuses: [{name: web, state: {waiting: {reason: ErrImagePull, message: "manifest unknown"}}}]}}
