expect: warn
check:
  repository: true
  offline: true
  files:
    clusters/prod/all.yaml: [{base: flux-namespace}, {base: flux-apps}]
    apps/all.yaml: [{base: database, metadata: {namespace: default}, stringData: {password: "ENC[AES256_GCM,data:a]"}, sops: {version: 3.9.0}}]
