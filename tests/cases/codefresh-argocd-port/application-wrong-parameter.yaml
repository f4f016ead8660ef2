# A wrong parameter beats right values.
expect: deny
fixtures: [argo-cd]
write:
  base: runtime-application
  spec:
    source:
      helm:
        valuesObject: {base: runtime-values}
        parameters: [{name: global.external-argo-cd.server.port, value: '81'}]
