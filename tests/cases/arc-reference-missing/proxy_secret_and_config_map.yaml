# Both are looked up in the set's namespace.
expect: warn
fixtures: [arc-namespace, arc-controller]
write:
  base: runner-set
  spec: {proxy: {https: {credentialSecretRef: proxy}}, githubServerTLS: {certificateFrom: {configMapKeyRef: {name: ca, key: ca.crt}}}}
