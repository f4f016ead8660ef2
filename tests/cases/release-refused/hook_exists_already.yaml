# The name is found to be taken only after all checks have passed.
expect: quiet
rehearsal:
  - {kind: Job, status: 409, message: 'jobs.batch "setup" already exists'}
check:
  files:
    all.yaml:
      - {base: setup-hook}
