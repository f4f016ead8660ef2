# The same commit may give the Service that port.
expect: warn
fixtures: [argo-cd]
dryRun: true
write:
  base: runtime-helm-release
  spec: {values: {base: runtime-values, global: {external-argo-cd: {server: {port: 81}}}}}
