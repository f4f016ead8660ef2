# Only a volume made by hand can match a selector.
expect: warn
cluster:
  - {base: default-storage-class}
write: {base: claim, spec: {selector: {matchLabels: {tier: gold}}}}
