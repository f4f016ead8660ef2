# One claim is bound, and a volume is reserved for the other.
expect: quiet
cluster:
  - {base: manual-class}
  - {base: manual-claim, metadata: {name: data-db-0}, status: {phase: Bound}}
  - {base: manual-volume, metadata: {name: second}, spec: {claimRef: {namespace: default, name: data-db-1}}}
write: {base: manual-set}
