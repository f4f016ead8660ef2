# The Service may be absent.
expect: unchecked
forbidden: [services]
cluster: []
write:
  helmRelease: {objects: [{base: declaration, data: {preconditions.yaml: {asYaml: {base: document, requires: [{not: {service: {name: postgres}}}]}}}}]}
