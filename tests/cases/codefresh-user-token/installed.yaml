# An installed runtime outlives its user's token.
expect: warn
cluster: [{base: runtime-token}]
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values-bundled
        global: {codefresh: {userToken: {token: null, secretKeyRef: {name: user, key: token}}}}
