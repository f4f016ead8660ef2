# A Deployment that is scaled to zero makes room.
expect: quiet
cluster:
  - {base: full-quota}
  - {base: running-pair}
check:
  files:
    shop.yaml:
      - {base: pair, spec: {replicas: 0}}
      - {base: pair, metadata: {name: api}}
