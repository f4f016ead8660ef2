# An empty token fails the Job.
expect: deny
cluster: [{apiVersion: v1, kind: Secret, metadata: {name: user}, stringData: {token: ''}}]
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values-bundled
        global: {codefresh: {userToken: {token: null, secretKeyRef: {name: user, key: token}}}}
