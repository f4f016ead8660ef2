# Nothing removes its finalizer.
expect: warn
audit: true
cluster: [{base: runner-set, metadata: {deletionTimestamp: "2020-01-01T00:00:00Z", finalizers: [autoscalingrunnerset.actions.github.com/finalizer]}}]
