expect: deny
write: {base: flux-set, metadata: {labels: {app.kubernetes.io/version: null}}}
