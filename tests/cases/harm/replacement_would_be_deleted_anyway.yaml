rule: arc-version-mismatch
expect: deny
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  metadata: {labels: {app.kubernetes.io/version: 0.9.2}, annotations: {argocd.argoproj.io/sync-options: "Force=true,Replace=true"}}
