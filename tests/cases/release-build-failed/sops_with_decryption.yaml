expect: quiet
check:
  repository: true
  offline: true
  files:
    clusters/prod/all.yaml: [{base: flux-apps, spec: {decryption: {provider: sops}}}]
    apps/all.yaml: [{base: database, metadata: {namespace: default}, stringData: {password: "ENC[AES256_GCM,data:a]"}, sops: {version: 3.9.0}}]
