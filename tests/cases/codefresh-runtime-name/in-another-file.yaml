# A second values file holds the name.
expect: unchecked
check:
  files:
    a.yaml: [{base: runtime-values-bundled, global: {runtime: {name: null}}}]
    b.yaml: [{base: runtime-values-bundled}]
