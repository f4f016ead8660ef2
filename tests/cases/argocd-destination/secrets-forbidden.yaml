# A cluster that cannot be looked up may be registered.
expect: unchecked
forbidden: [secrets]
write: {base: remote-application}
