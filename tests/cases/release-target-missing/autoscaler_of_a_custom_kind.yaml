# This is not Kubernetes' own StatefulSet.
expect: quiet
write:
  helmRelease:
    objects:
      - {base: web-autoscaler, spec: {scaleTargetRef: {apiVersion: apps.kruise.io/v1beta1, kind: StatefulSet}}}
