rule: release-reference-missing
expect: quiet
check:
  repository: true
  complete: true
  files:
    clusters/prod/all.yaml: [{base: flux-namespace}, {base: flux-apps}, {base: flux-infra}]
    apps/all.yaml:
      - {base: deployment, metadata: {namespace: default}, spec: {template: {spec: {containers: [{name: web, image: web, envFrom: [{secretRef: {name: orders-app}}]}]}}}}
    infra/all.yaml: [{base: postgres-cluster}]
