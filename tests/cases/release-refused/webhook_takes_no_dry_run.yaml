# A real write would be passed to it.
expect: unchecked
rehearsal:
  - {kind: ConfigMap, status: 400, message: 'admission webhook "guard" does not support dry run'}
check:
  files:
    all.yaml:
      - {base: settings}
