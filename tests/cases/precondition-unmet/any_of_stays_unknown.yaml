# The Service may be there.
expect: unchecked
forbidden: [services]
cluster: []
write:
  helmRelease: {objects: [{base: declaration, data: {preconditions.yaml: {asYaml: {base: document, requires: [{anyOf: [{secret: {name: token}}, {service: {name: postgres}}]}]}}}}]}
