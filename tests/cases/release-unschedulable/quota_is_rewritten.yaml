# The new version of a quota still counts what others use.
expect: warn
cluster:
  - {base: full-quota}
check:
  files:
    shop.yaml:
      - {base: quota, spec: {hard: {requests.cpu: 700m}}}
      - {base: pair}
