# An older chart ignores the newer key.
expect: warn
fixtures: [argo-cd]
write:
  base: runtime-application
  spec:
    source:
      targetRevision: 0.22.2
      helm: {valuesObject: {base: runtime-values-0.30, global: {integrations: {argo-cd: {server: {port: 443}}}}}}
