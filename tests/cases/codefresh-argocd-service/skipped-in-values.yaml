# The value forecheck.skip overrules the rule.
expect: quiet
fixtures: [argo-cd]
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values
        global: {external-argo-cd: {server: {svc: argocd}}}
        forecheck: {skip: codefresh-argocd-service}
