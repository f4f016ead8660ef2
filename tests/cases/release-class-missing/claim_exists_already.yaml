# A StatefulSet reuses its claim.
expect: quiet
cluster: [{base: claim, metadata: {name: data-db-0}, spec: {volumeName: disk}}]
write: {base: stateful-set}
