# Helm has made objects whose finalizers only a set releases.
expect: deny
fixtures: [arc-namespace, arc-controller]
fieldManager: kubectl
write:
  base: runner-set
  metadata: {annotations: {meta.helm.sh/release-name: linux}}
  spec: {githubConfigUrl: "github"}
