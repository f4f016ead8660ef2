# These look like objects, but nothing applies them.
expect: quiet
check:
  files:
    kustomization.yaml: [{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization, metadata: {name: shop}}]
    kind.yaml: [{apiVersion: kind.x-k8s.io/v1alpha4, kind: Cluster}]
    generator.yaml: [{base: widget, metadata: {annotations: {config.kubernetes.io/local-config: "true"}}}]
