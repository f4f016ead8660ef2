# The one volume that could serve the template is in a zone without nodes.
expect: warn
cluster:
  - {base: node-a}
  - {base: volume-in-west}
write: {base: stateful-set}
