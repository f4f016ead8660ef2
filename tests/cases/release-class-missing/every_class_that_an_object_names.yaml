# The built-in priority classes need no object.
expect: warn
write:
  helmRelease:
    objects:
      - {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web}, spec: {ingressClassName: nginx, defaultBackend: {resource: {kind: Bucket, name: site}}}}
      - {base: job, spec: {template: {spec: {priorityClassName: system-node-critical}}}}
      - base: deployment
        spec:
          template:
            spec:
              priorityClassName: high
              runtimeClassName: gvisor
              volumes: [{name: scratch, ephemeral: {volumeClaimTemplate: {base: claim, metadata: null, spec: {storageClassName: fast}}}}]
