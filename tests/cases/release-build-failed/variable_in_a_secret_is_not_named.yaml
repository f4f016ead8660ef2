expect: deny
check:
  repository: true
  offline: true
  files:
    clusters/prod/all.yaml: [{base: flux-apps, spec: {postBuild: {substitute: {REGION: eu}}}}]
    apps/all.yaml: [{base: database, metadata: {namespace: default}, stringData: {password: "a${planted}b"}}]
