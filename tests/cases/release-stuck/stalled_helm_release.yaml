# Flux needs a reset.
expect: warn
audit: true
cluster:
  - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: shop}, spec: {}, status: {conditions: [{type: Stalled, status: "True"}, {type: Ready, status: "False", reason: UpgradeFailed, message: 'Helm upgrade failed: context deadline exceeded'}]}}
