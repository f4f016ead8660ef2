# Argo CD expands variables in parameters.
expect: unchecked
fixtures: [argo-cd]
write:
  base: runtime-application
  spec:
    source:
      helm:
        valuesObject: {base: runtime-values, global: {external-argo-cd: {server: {port: 81}}}}
        parameters: [{name: global.external-argo-cd.server.port, value: $ARGOCD_ENV_PORT}]
