# An object of a release cannot be annotated by hand, so the Helm value is named.
expect: deny
fixtures: [arc-namespace, arc-controller]
cluster:
  - {helmRelease: {objects: [{base: runner-set}]}}
fieldManager: helm
write:
  base: runner-set
  metadata: {annotations: {meta.helm.sh/release-name: shop, meta.helm.sh/release-namespace: default}}
  spec: {githubConfigUrl: "github"}
