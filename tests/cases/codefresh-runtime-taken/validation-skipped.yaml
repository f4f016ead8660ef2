# Only the Job is known to refuse the name.
expect: warn
base: codefresh-example
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values-bundled
        global: {runtime: {name: production}}
        installer: {skipValidation: true}
