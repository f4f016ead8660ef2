# Kubernetes does not track the health of a URL, an ExternalName or a Service without a selector.
expect: quiet
cluster:
  - base: guard
    webhooks:
      - {base: guard-webhook}
      - {base: guard-webhook, clientConfig: {service: {name: outside}}}
      - {base: guard-webhook, clientConfig: {service: null, url: "https://guard.example.test"}}
  - {base: guard-service, spec: {selector: null}}
  - {base: guard-service, metadata: {name: outside}, spec: {type: ExternalName}}
write: {helmRelease: {objects: [{base: settings}]}}
