# A missing source for one item hides the whole list.
expect: unchecked
write:
  base: runtime-helm-release
  spec:
    valuesFrom: [{kind: ConfigMap, name: site, valuesKey: host, targetPath: 'global.runtime.ingress.hosts[0]'}]
    values: {base: runtime-values-bundled, global: {runtime: {ingress: {enabled: true, skipValidation: true}}}}
