# An update is denied only for what it adds.
expect: warn
fixtures: [arc-namespace, arc-controller]
old:
  base: runner-set
  spec: {minRunners: 5, maxRunners: 2}
write:
  base: runner-set
  spec: {minRunners: 5, maxRunners: 2, runnerGroup: linux}
