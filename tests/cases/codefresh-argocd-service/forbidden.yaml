# A refused lookup does not show that a Service is missing.
expect: unchecked
fixtures: [argo-cd]
forbidden: [services]
write:
  base: codefresh-hook
  data: {values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: {server: {svc: argocd}}}}}}
