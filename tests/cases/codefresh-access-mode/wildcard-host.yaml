# An Ingress takes a wildcard, though the URL made of it is unusable.
expect: warn
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values-bundled
        global: {runtime: {ingress: {enabled: true, skipValidation: true, hosts: ['*.a.test']}}}
