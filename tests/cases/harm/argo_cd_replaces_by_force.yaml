rule: arc-runner-bounds
expect: warn
write:
  base: runner-set
  metadata: {annotations: {argocd.argoproj.io/sync-options: "Force=true,Replace=true"}}
  spec: {minRunners: 5, maxRunners: 2}
