expect: quiet
cluster:
  - base: deployment
    metadata:
      managedFields:
        - {manager: helm, operation: Apply, fieldsV1: {"f:spec": {"f:template": {"f:spec": {"f:securityContext": {"f:seccompProfile": {"f:type": {}}}}}}}}
    spec: {template: {spec: {securityContext: {seccompProfile: {type: RuntimeDefault}}}}}
write:
  helmRelease:
    applyMethod: ssa
    objects: [{base: deployment, spec: {template: {spec: {securityContext: {seccompProfile: {}}}}}}]
