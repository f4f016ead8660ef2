# Argo CD compares the server as text.
expect: warn
write: {base: application, spec: {destination: {name: null, server: "https://kubernetes.default.svc.cluster.local"}}}
