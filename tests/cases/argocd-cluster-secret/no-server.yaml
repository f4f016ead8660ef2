# A cluster without a server cannot be reached.
expect: deny
write: {base: cluster-secret, stringData: {server: null}}
