# Kustomize can overwrite the label by which controllers are usually found.
expect: fix
fixtures: [arc-namespace, arc-controller]
cluster:
  - {base: arc-controller-0.13.1, metadata: {labels: null}}
write:
  base: runner-set
  metadata: {labels: null}
