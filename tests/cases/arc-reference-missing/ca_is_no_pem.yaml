# The controller never reaches GitHub.
expect: warn
fixtures: [arc-namespace, arc-controller]
cluster: [{apiVersion: v1, kind: ConfigMap, metadata: {name: ca}, data: {ca.crt: see the wiki}}]
write: {base: runner-set, spec: {githubServerTLS: {certificateFrom: {configMapKeyRef: {name: ca, key: ca.crt}}}}}
