# The controller copies into a nil map.
expect: deny
fixtures: [arc-namespace, arc-controller]
write: {base: runner-set, spec: {ephemeralRunnerMetadata: {labels: {team: shop}}}}
