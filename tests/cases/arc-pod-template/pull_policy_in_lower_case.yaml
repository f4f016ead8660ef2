# The CRD has no enum for it.
expect: deny
fixtures: [arc-namespace, arc-controller]
write: {base: runner-set, spec: {template: {spec: {containers: [{name: runner, image: a, command: [/home/runner/run.sh], imagePullPolicy: always}]}}}}
