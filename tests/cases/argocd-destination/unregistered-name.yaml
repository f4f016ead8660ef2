# No cluster Secret has this name.
expect: warn
cluster: [{base: cluster-secret}]
write: {base: application, spec: {destination: {name: production}}}
