# Pods get the pull Secrets of their ServiceAccount.
expect: quiet
base: release-image-missing-example
cluster:
  - {base: maker-account, metadata: {name: default}, imagePullSecrets: [{name: pull}]}
write: {base: deployment, spec: {template: {spec: {containers: [{name: web, image: "registry.example.test/shop/web:9"}]}}}}
