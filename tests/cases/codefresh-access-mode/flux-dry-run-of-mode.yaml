# The same commit may turn the ingress on, and so leave ingressUrl unused.
expect: warn
cluster: [{apiVersion: v1, kind: ConfigMap, metadata: {name: site}, data: {values.yaml: {asYaml: {}}}}]
dryRun: true
write:
  base: runtime-helm-release
  spec:
    valuesFrom: [{kind: ConfigMap, name: site}]
    values: {base: runtime-values-bundled, global: {runtime: {ingressUrl: httpfoo}}, tunnel-client: {enabled: false}}
