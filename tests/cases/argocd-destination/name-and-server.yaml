# Argo CD refuses both, even if they agree.
expect: warn
write: {base: application, spec: {destination: {server: "https://kubernetes.default.svc"}}}
