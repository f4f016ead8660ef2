# A route needs a host and a Gateway.
expect: quiet
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values-bundled
        global: {runtime: {httpRoute: {enabled: true, hostnames: [a.test], parentRefs: [{name: gateway}]}}}
