# The chart needs both the name and the namespace.
expect: warn
write:
  base: set-application
  spec:
    source:
      helm: {valuesObject: null, values: {asYaml: {base: set-values, controllerServiceAccount: {namespace: null}}}}
