# A second pass changes nothing.
expect: quiet
fixtures: [arc-namespace, arc-controller]
old:
  base: runner-set
  metadata: {annotations: {forecheck.dev/injected-version: 0.14.2}}
write:
  base: runner-set
  metadata: {annotations: {forecheck.dev/injected-version: 0.14.2}}
  spec: {maxRunners: 3}
