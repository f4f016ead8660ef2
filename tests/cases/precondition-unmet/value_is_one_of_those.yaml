# YAML has made a boolean of it.
expect: quiet
config: {preconditions: [{name: keep-data, match: {chart: shop}, requires: [{value: {path: persistence.enabled, oneOf: [true]}}]}]}
write: {helmRelease: {chart: shop, values: {persistence: {enabled: true}}, objects: []}}
