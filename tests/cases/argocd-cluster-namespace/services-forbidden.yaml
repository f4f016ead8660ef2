# Without the list, it is not known where Argo CD is.
expect: unchecked
forbidden: [services]
write: {base: cluster-secret}
