# The container is known by its name, and not by its position.
rule: arc-pod-template
expect: warn
fixtures: [arc-namespace, arc-controller]
old: {base: runner-set, spec: {template: {spec: {containers: [{name: runner}]}}}}
write: {base: runner-set, spec: {template: {spec: {containers: [{name: logs, image: logs}, {name: runner}]}}}}
