# PodTolerationRestriction gives the pod a toleration that its template lacks.
expect: quiet
cluster:
  - {base: node, spec: {taints: [{key: dedicated, effect: NoSchedule}]}}
  - base: baseline-namespace
    metadata: {annotations: {scheduler.alpha.kubernetes.io/defaultTolerations: '[{"key": "dedicated"}]'}}
write: {base: deployment}
