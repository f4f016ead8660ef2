# An Application may hold its values as text.
expect: deny
fixtures: [argo-cd]
write:
  base: runtime-application
  spec:
    source: {helm: {values: {asYaml: {base: runtime-values, global: {external-argo-cd: {server: {port: 81}}}}}}}
