# The controller cannot build its client.
expect: deny
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {githubServerTLS: {certificateFrom: {configMapKeyRef: {name: ca}}}}
