# The Job reads the Secret.
expect: deny
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values-bundled
        global: {runtime: {gitCredentials: {password: {secretKeyRef: {name: git, key: token}}}}}
