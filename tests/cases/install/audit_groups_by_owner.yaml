# Each install is told once. A finished Job needs nothing any more.
rule: release-reference-missing
expect: warn
cluster:
  - {base: web, metadata: {name: a, annotations: {argocd.argoproj.io/tracking-id: "shop:apps/Deployment:default/a"}}}
  - {base: web, metadata: {name: b, labels: {argocd.argoproj.io/instance: shop}}}
  - {base: web, metadata: {name: c, labels: {kustomize.toolkit.fluxcd.io/name: apps, kustomize.toolkit.fluxcd.io/namespace: flux-system}}}
  - {base: web, metadata: {name: d}}
  - {base: migration, status: {conditions: [{type: Complete, status: "True"}]}}
audit: true
