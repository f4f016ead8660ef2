# Flux has applied the ConfigMap by the time of the real write.
expect: deny
cluster: [{apiVersion: v1, kind: ConfigMap, metadata: {name: site}, data: {values.yaml: {asYaml: {}}}}]
write:
  base: runtime-helm-release
  spec:
    valuesFrom: [{kind: ConfigMap, name: site}]
    values: {base: runtime-values-bundled, global: {codefresh: {accountId: null}}}
