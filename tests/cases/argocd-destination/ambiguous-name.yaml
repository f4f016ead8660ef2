# Argo CD refuses a name that two Secrets have, even for one server.
expect: warn
cluster: [{base: cluster-secret}, {base: cluster-secret, metadata: {name: rotated}}]
write: {base: application, spec: {destination: {name: staging}}}
