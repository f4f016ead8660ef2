rule: release-namespace-missing
expect: quiet
check:
  repository: true
  complete: true
  files:
    argo/all.yaml:
      - {base: cluster-secret, stringData: {name: prod, server: "https://prod.example.test"}}
      - {base: argo-apps, spec: {destination: {server: null, name: prod}}}
      - {base: argo-infra, spec: {destination: {server: "https://prod.example.test"}}}
    apps/all.yaml: [{base: elsewhere}]
    infra/all.yaml: [{base: shop-namespace}]
