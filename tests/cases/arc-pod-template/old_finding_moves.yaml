# A container keeps its findings when another is put before it.
expect: warn
fixtures: [arc-namespace, arc-controller]
old:
  base: runner-set
  spec: {template: {spec: {containers: [{name: runner}]}}}
write:
  base: runner-set
  spec: {template: {spec: {containers: [{name: dind, image: docker}, {name: runner}]}}}
