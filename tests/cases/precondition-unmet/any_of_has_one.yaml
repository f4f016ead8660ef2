# The second holds.
expect: quiet
cluster: [{base: database-secret}]
write:
  helmRelease: {objects: [{base: declaration, data: {preconditions.yaml: {asYaml: {base: document, requires: [{anyOf: [{secret: {name: token}}, {secret: {name: database}}]}]}}}}]}
