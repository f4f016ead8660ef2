# Argo CD drops trailing slashes.
expect: quiet
write: {base: application, spec: {destination: {name: null, server: "https://kubernetes.default.svc/"}}}
