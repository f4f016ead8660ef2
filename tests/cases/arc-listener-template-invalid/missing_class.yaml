# It may be the next write.
expect: warn
fixtures: [arc-namespace, arc-controller]
write: {base: runner-set, metadata: {annotations: {forecheck.dev/skip: arc-listener-template}}, spec: {listenerTemplate: {spec: {priorityClassName: system-high, containers: [{name: listener}]}}}}
