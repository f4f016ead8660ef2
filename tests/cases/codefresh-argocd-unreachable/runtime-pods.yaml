# A rule names one of the runtime's pods.
expect: quiet
fixtures: [argo-cd]
cluster:
  - base: argo-cd-repo-server-policy
    spec: {ingress: [{from: [{podSelector: {matchLabels: {app: cap-app-proxy}}}]}]}
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values}}}}
