# The template's name shows which subchart turns the tunnel off.
expect: quiet
write:
  helmRelease:
    template: shop/charts/rt/templates/all.yaml
    values:
      base: runtime-values-bundled
      global: {codefresh: {accountId: null}, runtime: {ingressUrl: 'https://a.test'}}
      rt: {tunnel-client: {enabled: false}}
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: cap-app-proxy-cm}}]
