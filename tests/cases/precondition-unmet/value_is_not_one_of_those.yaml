# The value itself is not shown.
expect: deny
config: {preconditions: [{name: keep-data, match: {chart: shop}, requires: [{value: {path: db.mode, oneOf: [ha, managed]}}]}]}
write: {helmRelease: {chart: shop, values: {db: {mode: planted-value}}, objects: []}}
