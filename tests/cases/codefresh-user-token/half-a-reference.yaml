# A reference needs a key.
expect: deny
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values-bundled
        global: {codefresh: {userToken: {token: null, secretKeyRef: {name: user, key: null}}}}
