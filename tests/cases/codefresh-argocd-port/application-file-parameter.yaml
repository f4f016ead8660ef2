# A file parameter is in Git.
expect: unchecked
fixtures: [argo-cd]
write:
  base: runtime-application
  spec:
    source:
      helm:
        valuesObject: {base: runtime-values, global: {external-argo-cd: {server: {port: 81}}}}
        fileParameters: [{name: global.external-argo-cd.server.port, value: ''}]
