# Argo CD may be installed next.
expect: quiet
write: {base: cluster-secret}
