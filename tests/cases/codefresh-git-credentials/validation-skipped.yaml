# Without the Job, the pods wait for the Secret.
expect: warn
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values-bundled
        global: {runtime: {gitCredentials: {password: {secretKeyRef: {name: git, key: token}}}}}
        installer: {skipValidation: true}
