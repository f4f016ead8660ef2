# The Deployment has the refusal.
expect: warn
audit: true
cluster:
  - {base: unready-web, status: {conditions: [{type: ReplicaFailure, status: "True", message: "ValidatingAdmissionPolicy 'images' denied request"}]}}
