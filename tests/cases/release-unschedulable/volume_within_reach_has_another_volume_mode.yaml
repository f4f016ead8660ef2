# The volume that every node can reach is a raw block device, which a claim for a file system does not get.
expect: warn
cluster:
  - {base: node-a}
  - {base: volume-in-west}
  - {base: volume-in-west, metadata: {name: device}, spec: {volumeMode: Block, nodeAffinity: null}}
write: {base: stateful-set}
