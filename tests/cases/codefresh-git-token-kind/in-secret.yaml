# The token may be in a Secret.
expect: warn
cluster: [{apiVersion: v1, kind: Secret, metadata: {name: git}, stringData: {token: github_pat_example}}]
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values-bundled
        global: {runtime: {gitCredentials: {password: {secretKeyRef: {name: git, key: token}}}}}
