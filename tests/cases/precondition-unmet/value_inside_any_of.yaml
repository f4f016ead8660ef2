# One of the two has to be set.
expect: deny
config: {preconditions: [{name: keep-data, match: {chart: shop}, requires: [{anyOf: [{value: {path: auth.token}}, {value: {path: auth.secret}}]}]}]}
write: {helmRelease: {chart: shop, values: {auth: {token: ""}}, objects: []}}
