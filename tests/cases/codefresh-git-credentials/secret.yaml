# The username has a default.
expect: quiet
cluster: [{apiVersion: v1, kind: Secret, metadata: {name: git}, stringData: {token: planted-token}}]
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values-bundled
        global: {runtime: {gitCredentials: {password: {secretKeyRef: {name: git, key: token}}}}}
