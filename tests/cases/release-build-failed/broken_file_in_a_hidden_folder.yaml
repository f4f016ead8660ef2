expect: deny
check:
  repository: true
  offline: true
  files:
    app.yaml: [{base: argo-apps, spec: {source: {directory: {recurse: true}}}}]
    apps/all.yaml: [{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: default}, data: {region: "a"}}]
    apps/.old/web.yaml: "apiVersion: v1\nkind: ConfigMap\nmetadata: [\n"
