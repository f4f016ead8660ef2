# ingress.skipValidation skips that lookup.
expect: quiet
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values-bundled
        global: {runtime: {ingress: {enabled: true, hosts: [a.test], className: alb, skipValidation: true}}}
