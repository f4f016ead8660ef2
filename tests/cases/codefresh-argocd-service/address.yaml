# An IP address is not judged.
expect: quiet
fixtures: [argo-cd]
write:
  base: codefresh-hook
  data: {values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: {redis: {svc: 10.0.0.7}}}}}}
