# Its class does not allow expansion.
expect: deny
cluster: [{base: bound-claim}, {base: storage-class}]
check: {files: {all.yaml: [{base: larger-claim}]}}
