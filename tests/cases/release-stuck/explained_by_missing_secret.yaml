# release-reference-missing stands in its place.
expect: quiet
audit: true
cluster:
  - {base: unready-web, spec: {template: {spec: {containers: [{name: web, image: a, envFrom: [{secretRef: {name: db}}]}]}}}}
  - {base: unready-pod, status: {containerStatuses: [{name: web, state: {waiting: {reason: CreateContainerConfigError, message: secret db not found}}}]}}
