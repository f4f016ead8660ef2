expect: fix
fixtures: [arc-namespace, arc-controller]
old: &set
  base: runner-set
  metadata: {annotations: {forecheck.dev/listener-template-removed: "true"}}
  spec: {listenerTemplate: {spec: {nodeSelector: {pool: system}}}}
write: *set
