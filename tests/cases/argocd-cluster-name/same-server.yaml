# The same server under the same name is a rotation.
expect: quiet
cluster: [{base: cluster-secret}]
write: {base: cluster-secret, metadata: {name: rotated}}
