# check counts what others use, as admission does.
expect: warn
cluster:
  - {base: quota, spec: {hard: {cpu: 500m}}, status: {used: {cpu: 101m}}}
check:
  files:
    shop.yaml:
      - {base: pair}
