# The webhook is up and can be trusted.
expect: quiet
cluster:
  - {base: guard, webhooks: [{base: guard-webhook, clientConfig: {caBundle: <ca.crt in base64>}}]}
  - {base: guard-service}
  - {base: guard-endpoints}
write: {helmRelease: {objects: [{base: settings}]}}
