# The controller deletes a set of another minor version.
expect: warn
fixtures: [arc-controller]
write: {base: set-application, spec: {source: {targetRevision: 0.13.1}}}
