# The other has the cause.
expect: quiet
audit: true
cluster:
  - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: shop}, spec: {}, status: {conditions: [{type: Stalled, status: "True"}, {type: Ready, status: "False", reason: DependencyNotReady, message: 'dependency db is not ready'}]}}
