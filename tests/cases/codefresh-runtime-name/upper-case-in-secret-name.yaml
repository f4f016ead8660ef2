# An inline Git password goes into the Secret NAME-git-password.
expect: deny
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values-bundled
        global: {runtime: {name: Demo, gitCredentials: {password: {value: planted-token}}}}
        tunnel-client: {enabled: false}
