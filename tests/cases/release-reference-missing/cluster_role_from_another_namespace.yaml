# A ClusterRoleBinding reaches every namespace, here through an aggregated role.
expect: quiet
cluster: [{apiVersion: v1, kind: Namespace, metadata: {name: shop}}]
write:
  helmRelease:
    objects:
      - {base: web, metadata: {namespace: shop}}
      - {base: operator}
      - {base: maker-account}
      - {base: maker-role, kind: ClusterRole, metadata: {name: part, labels: {part-of: maker}}}
      - {base: maker-role, kind: ClusterRole, rules: [], aggregationRule: {clusterRoleSelectors: [{matchLabels: {part-of: maker}}]}}
      - {base: maker-binding, kind: ClusterRoleBinding, roleRef: {kind: ClusterRole}}
