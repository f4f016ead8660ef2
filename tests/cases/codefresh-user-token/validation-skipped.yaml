# Without the Job, app-proxy waits for the Secret.
expect: warn
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values-bundled
        global: {codefresh: {userToken: {token: null, secretKeyRef: {name: user, key: token}}}}
        installer: {skipValidation: true}
