rule: release-reference-missing
expect: quiet
check:
  repository: true
  complete: true
  files:
    clusters/prod/all.yaml: [{base: flux-namespace}, {base: flux-apps}, {base: flux-infra}]
    apps/all.yaml: [{base: web, metadata: {namespace: default}}]
    infra/all.yaml:
      - {base: job, metadata: {namespace: default}, spec: {template: {spec: {containers: [{name: make, image: kubectl, args: [create, secret, database]}]}}}}
