# Something answers.
expect: quiet
cluster: [{base: guard}, {base: guard-service}, {base: guard-endpoints}]
write: {helmRelease: {objects: [{base: settings}]}}
