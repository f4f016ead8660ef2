# Without a template's name, the parent's values must not be taken for the runtime's.
expect: unchecked
write:
  helmRelease:
    template: generated-by-postrender-0.yaml
    values:
      base: runtime-values-bundled
      global: {codefresh: {accountId: null}, runtime: {ingressUrl: 'https://a.test'}}
      rt: {tunnel-client: {enabled: false}}
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: cap-app-proxy-cm}}]
