# Of two Secrets for one server, Argo CD takes the first.
expect: quiet
cluster: [{base: cluster-secret}, {base: cluster-secret, metadata: {name: rotated}}]
write: {base: remote-application}
