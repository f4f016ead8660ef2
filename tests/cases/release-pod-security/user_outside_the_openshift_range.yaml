expect: warn
cluster: [{base: openshift-namespace}, {base: restricted-constraints}, {base: anyuid-constraints}]
write: {base: deployment, metadata: {namespace: shop}, spec: {template: {spec: {securityContext: {runAsUser: 1001}}}}}
