# Without the Job, a default class may serve the ingress.
expect: warn
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values-bundled
        global: {runtime: {ingress: {enabled: true, hosts: [a.test], className: ''}}}
        installer: {skipValidation: true}
