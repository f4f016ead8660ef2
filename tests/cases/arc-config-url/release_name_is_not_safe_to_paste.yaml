# Anyone can write the annotation that names the release.
expect: deny
fixtures: [arc-namespace, arc-controller]
fieldManager: kubectl
write:
  base: runner-set
  metadata: {annotations: {meta.helm.sh/release-name: "$(reboot)"}}
  spec: {githubConfigUrl: "github"}
