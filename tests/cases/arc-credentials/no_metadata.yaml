# A set without metadata is in no namespace; arc-name reports it.
expect: quiet
alsoDenied: [arc-name]
fixtures: [arc-namespace, arc-controller]
check:
  files:
    set.yaml: [{base: runner-set, metadata: null}]
