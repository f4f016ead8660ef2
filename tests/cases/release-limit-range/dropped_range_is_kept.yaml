# Helm does not delete a LimitRange whose live version asks to be kept.
expect: warn
cluster:
  - {base: limit-range, metadata: {annotations: {helm.sh/resource-policy: keep}}, spec: {limits: [{type: Container, min: {cpu: 1}}]}}
  - helmRelease:
      status: deployed
      objects: [{base: limit-range, spec: {limits: [{type: Container, min: {cpu: 1}}]}}]
write:
  helmRelease:
    revision: 2
    status: pending-upgrade
    objects: [{base: job-of-200m}]
