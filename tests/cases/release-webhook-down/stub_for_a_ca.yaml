# The webhook has a ready pod, but its CA was never injected.
expect: deny
cluster:
  - {base: guard, webhooks: [{base: guard-webhook, clientConfig: {caBundle: Cg==}}]}
  - {base: guard-service}
  - {base: guard-endpoints}
write: {helmRelease: {objects: [{base: settings}]}}
