# Unknown is not absent.
expect: unchecked
forbidden: [secrets]
write: {base: web}
