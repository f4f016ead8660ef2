# The policy selects none of Argo CD's pods.
expect: quiet
fixtures: [argo-cd]
cluster: [{base: argo-cd-repo-server-policy, spec: {ingress: [], podSelector: {matchLabels: {app: shop}}}}]
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values}}}}
