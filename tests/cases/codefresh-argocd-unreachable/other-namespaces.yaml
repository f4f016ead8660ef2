# The namespace selector leaves the runtime's namespace out.
expect: warn
fixtures: [argo-cd]
cluster:
  - {apiVersion: v1, kind: Namespace, metadata: {name: default}}
  - base: argo-cd-repo-server-policy
    spec: {ingress: [{from: [{namespaceSelector: {matchLabels: {team: monitoring}}}]}]}
write: {base: codefresh-hook, data: {values.yaml: {asYaml: {base: runtime-values}}}}
