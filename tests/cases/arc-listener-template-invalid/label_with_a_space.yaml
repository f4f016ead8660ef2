# The controller copies it to the pod.
expect: deny
fixtures: [arc-namespace, arc-controller]
write: {base: runner-set, metadata: {annotations: {forecheck.dev/skip: arc-listener-template}}, spec: {listenerTemplate: {metadata: {labels: {team: web shop}}, spec: {containers: [{name: listener}]}}}}
