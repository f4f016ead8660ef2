# Each gets a line.
expect: deny
cluster: []
write:
  helmRelease: {objects: [{base: declaration, data: {preconditions.yaml: {asYaml: {base: document, requires: [{anyOf: [{secret: {name: token}}, {configMap: {name: settings}}]}]}}}}]}
