# Flux forces conflicts.
expect: quiet
cluster: [{base: scaled-by-hand}]
write:
  helmRelease:
    applyMethod: ssa
    objects:
      - base: deployment
        metadata: {labels: {helm.toolkit.fluxcd.io/name: shop, helm.toolkit.fluxcd.io/namespace: default}}
        spec: {replicas: 2}
