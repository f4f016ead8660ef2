# The Job deletes its token when it succeeds.
expect: quiet
cluster: [{base: add-cluster-job}]
audit: true
