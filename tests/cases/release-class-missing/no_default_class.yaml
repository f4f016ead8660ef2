# The classes that the cluster has are named.
expect: warn
cluster: [{base: storage-class}]
write: {base: stateful-set}
