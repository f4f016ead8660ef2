# The Job refuses an empty value in a Secret.
expect: deny
cluster: [{apiVersion: v1, kind: Secret, metadata: {name: git}, stringData: {token: ''}}]
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values-bundled
        global: {runtime: {gitCredentials: {password: {secretKeyRef: {name: git, key: token}}}}}
