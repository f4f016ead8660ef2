# The reason comes after the template, whose variables may hold a token.
expect: deny
rehearsal:
  - kind: Job
    status: 422
    message: >-
      Job.batch "migrate" is invalid: spec.template: Invalid value: {"Spec":{"Args":["\"}"],"Env":["planted-token"]}}:
      field is immutable
check:
  files:
    all.yaml:
      - {base: job}
