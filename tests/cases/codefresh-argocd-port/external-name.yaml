# An ExternalName Service has no ports of its own.
expect: quiet
fixtures: [argo-cd]
cluster: [{apiVersion: v1, kind: Service, metadata: {name: managed}, spec: {type: ExternalName}}]
write:
  base: codefresh-hook
  data: {values.yaml: {asYaml: {base: runtime-values, global: {external-argo-cd: {redis: {svc: managed}}}}}}
