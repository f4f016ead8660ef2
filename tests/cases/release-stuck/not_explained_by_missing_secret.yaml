# The image is another fault.
expect: warn
audit: true
cluster:
  - {base: unready-web, spec: {template: {spec: {containers: [{name: web, image: a, envFrom: [{secretRef: {name: db}}]}]}}}}
  - {base: unready-pod, status: {containerStatuses: [{name: web, state: {waiting: {reason: ImagePullBackOff}}}]}}
