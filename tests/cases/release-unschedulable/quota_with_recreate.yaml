# All old pods go first.
expect: quiet
cluster:
  - {base: full-quota}
  - {base: running-pair}
check:
  files:
    shop.yaml:
      - {base: pair-with-new-image, spec: {strategy: {type: Recreate}}}
