# This cluster's controller says nothing about another cluster.
expect: quiet
fixtures: [arc-controller]
write: {base: set-application, spec: {source: {targetRevision: 0.13.1}, destination: {name: staging}}}
