# Without a CRD, the rule for the kind's names is not known.
expect: quiet
write: {helmRelease: {objects: [{apiVersion: user.openshift.io/v1, kind: Group, metadata: {name: "Team:A"}}]}}
