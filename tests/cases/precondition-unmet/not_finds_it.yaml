# It is in the way.
expect: deny
cluster: [{base: versioned-crd}]
write:
  helmRelease: {objects: [{base: declaration, data: {preconditions.yaml: {asYaml: {base: document, requires: [{not: {crd: {name: widgets.example.test}}}]}}}}]}
