# A refused lookup does not show that the Secret is missing.
expect: unchecked
fixtures: [arc-namespace, arc-controller]
forbidden: [secrets]
write: {base: runner-set}
