expect: warn
base: claim-is-dropped
forbidden: [persistentvolumes]
