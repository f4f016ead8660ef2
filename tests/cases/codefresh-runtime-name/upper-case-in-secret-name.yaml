# An inline Git password goes into the Secret NAME-git-password.
expect: deny
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values-without-tunnel
        global: {runtime: {name: Demo, gitCredentials: {password: {value: planted-token}}}}
