expect: quiet
cluster: [{base: openshift-namespace}, {base: restricted-constraints}, {base: anyuid-constraints, users: ["system:serviceaccount:shop:default"]}]
write: {base: deployment, metadata: {namespace: shop}, spec: {template: {spec: {securityContext: {runAsUser: 1001}}}}}
