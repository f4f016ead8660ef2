# A policy can put any value in its message.
expect: deny
rehearsal:
  - {kind: Secret, status: 400, message: 'admission webhook "guard" denied the request: planted-token is weak'}
check:
  files:
    all.yaml:
      - {base: database}
