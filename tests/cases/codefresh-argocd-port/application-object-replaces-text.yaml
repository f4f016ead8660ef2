# Argo CD ignores values where there is a valuesObject.
expect: quiet
fixtures: [argo-cd]
write:
  base: runtime-application
  spec:
    source:
      helm:
        valuesObject: {base: runtime-values}
        values: {asYaml: {base: runtime-values, global: {external-argo-cd: {server: {port: 81}}}}}
