# Only the values change.
expect: quiet
cluster: [{helmRelease: {status: deployed, version: 3.0.0, objects: []}}]
write:
  helmRelease: {status: pending-upgrade, revision: 2, version: 3.0.0, objects: [{base: declaration, data: {preconditions.yaml: {asYaml: {base: document, requires: [{upgradeFrom: "2.x"}]}}}}]}
