# A write to the scale subresource is never denied.
expect: warn
cluster:
  - {base: runner-set}
  - {base: arc-controller-0.13.1, spec: {replicas: 0}}
write: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: arc}, spec: {replicas: 1}}
