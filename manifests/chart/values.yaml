image:
  repository: forecheck
  # Defaults to the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

replicas: 2

# The config file: see docs/configuration.md.
config: {}

certificates:
  # A kubernetes.io/tls Secret to serve.
  secretName: forecheck-tls

resources:
  requests: {cpu: 50m, memory: 64Mi}
  limits: {memory: 256Mi}
