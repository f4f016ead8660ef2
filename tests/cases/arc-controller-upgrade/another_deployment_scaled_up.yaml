# Only a controller is looked at.
expect: quiet
cluster:
  - {base: runner-set}
  - {base: arc-controller-0.13.1, spec: {replicas: 0}}
write: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: shop}, spec: {replicas: 1}}
