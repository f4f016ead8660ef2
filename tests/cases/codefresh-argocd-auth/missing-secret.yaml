# The token is in a Secret that does not exist.
expect: warn
fixtures: [argo-cd]
write:
  base: codefresh-hook
  data:
    values.yaml:
      asYaml:
        base: runtime-values
        global: {external-argo-cd: {auth: {type: token, tokenSecretKeyRef: {name: argocd-token, key: token}}}}
