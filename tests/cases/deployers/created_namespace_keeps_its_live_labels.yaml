rule: release-pod-security
expect: warn
config: {rules: {release-api-missing: "off"}}
cluster: [{base: shop-namespace, metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}}]
check:
  repository: true
  files:
    argo/all.yaml:
      - {base: argo-apps, spec: {destination: {namespace: shop}, syncPolicy: {syncOptions: [CreateNamespace=true]}}}
    apps/all.yaml: [{base: deployment}]
