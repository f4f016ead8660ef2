# Without the list, a clash cannot be ruled out.
expect: unchecked
forbidden: [secrets]
write: {base: cluster-secret}
