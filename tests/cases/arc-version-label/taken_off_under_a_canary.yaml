# A canary build keeps every set.
expect: warn
fixtures: [arc-namespace, arc-controller]
config: {rules: {arc-version-label: deny}}
cluster:
  - {base: arc-controller, spec: {template: {spec: {containers: [{base: arc-manager, image: "ghcr.io/actions/gha-runner-scale-set-controller:canary"}]}}}}
old: {base: runner-set}
write:
  base: runner-set
  metadata: {labels: null}
