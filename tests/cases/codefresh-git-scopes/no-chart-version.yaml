# The chart may be a later one.
expect: warn
base: codefresh-example
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values-bundled
        global: {runtime: {gitCredentials: {password: {value: token-with-repo}}}}
