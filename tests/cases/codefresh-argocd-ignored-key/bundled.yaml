# The bundled Argo CD needs neither block.
expect: quiet
fixtures: [argo-cd]
write:
  base: runtime-application
  spec: {source: {targetRevision: 0.30.0, helm: {valuesObject: {base: runtime-values, argo-cd: {enabled: true}}}}}
