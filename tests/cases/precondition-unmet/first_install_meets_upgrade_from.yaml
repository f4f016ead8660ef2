# There is no previous version.
expect: quiet
cluster: []
write:
  helmRelease: {objects: [{base: declaration, data: {preconditions.yaml: {asYaml: {base: document, requires: [{upgradeFrom: ">=2.0"}]}}}}]}
