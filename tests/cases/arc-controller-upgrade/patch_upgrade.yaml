# From 0.12.0 a patch release keeps the sets.
expect: quiet
cluster:
  - {base: runner-set, metadata: {labels: {app.kubernetes.io/version: 0.14.0}}}
old: {base: arc-controller, spec: {template: {spec: {containers: [{base: arc-manager, image: "ghcr.io/actions/gha-runner-scale-set-controller:0.14.0"}]}}}}
write: {base: arc-controller}
