# The chart requires parentRefs.
expect: deny
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml: {base: runtime-values-bundled, global: {runtime: {httpRoute: {enabled: true, hostnames: [a.test]}}}}
