# The cluster does not serve it yet.
expect: unchecked
rehearsal: []
check:
  files:
    all.yaml:
      - {base: widget}
  with: {crds.yaml: [{base: widget-crd}]}
