# The runtime writes codefresh-token itself.
expect: deny
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values-bundled
        global: {codefresh: {userToken: {token: null, secretKeyRef: {name: codefresh-token, key: token}}}}
