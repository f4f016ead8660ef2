expect: warn
check:
  repository: true
  offline: true
  files:
    clusters/prod/all.yaml: [{base: flux-namespace}, {base: flux-apps}]
    apps/all.yaml: [{base: shop-namespace}, {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: shop, namespace: shop}, spec: {chartRef: {kind: OCIRepository, name: shop}, value: {a: 1}, createNamespace: true, fieldOfALaterFlux: 1}}]
