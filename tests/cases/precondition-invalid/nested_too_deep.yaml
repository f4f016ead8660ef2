# Four levels.
expect: warn
cluster: []
write:
  helmRelease: {objects: [{base: declaration, data: {preconditions.yaml: {asYaml: {base: document, requires: [{not: {not: {not: {not: {secret: {name: a}}}}}}]}}}}]}
