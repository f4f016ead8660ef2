# An empty name is a request for a volume without a class.
expect: quiet
write: {base: claim, spec: {storageClassName: ""}}
