# It would refuse a first install.
expect: warn
cluster: []
write:
  helmRelease: {objects: [{base: declaration, data: {preconditions.yaml: {asYaml: {base: document, requires: [{not: {upgradeFrom: "1.x"}}]}}}}]}
