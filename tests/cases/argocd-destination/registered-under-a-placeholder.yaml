# A later step fills in the cluster's name.
expect: unchecked
fixtures: [crds]
check:
  files:
    argo.yaml:
      - {base: application, spec: {destination: {server: null, name: edge}}}
      - {base: cluster-secret, stringData: {name: '{{ cluster }}'}}
