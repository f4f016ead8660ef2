# The first node that is read is full, and the next is not.
expect: quiet
cluster:
  - {base: node-a}
  - {base: node-b}
  - {base: resident}
write: {base: large-web}
