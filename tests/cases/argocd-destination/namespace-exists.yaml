# A namespace that exists needs no CreateNamespace.
expect: quiet
cluster: [{apiVersion: v1, kind: Namespace, metadata: {name: shop}}]
write: {base: application, spec: {destination: {namespace: shop}}}
