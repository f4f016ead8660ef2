# It waits for its jobs.
expect: quiet
audit: true
fixtures: [arc-namespace, arc-controller]
cluster: [{base: runner-set, metadata: {deletionTimestamp: "2020-01-01T00:00:00Z", finalizers: [autoscalingrunnerset.actions.github.com/finalizer]}}]
