# Without permission to list pods, the room is not known.
expect: unchecked
cluster:
  - {base: node-a}
  - {base: resident}
write: {base: large-web}
forbidden: [pods]
