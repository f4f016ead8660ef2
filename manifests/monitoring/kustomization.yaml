apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
# For the Prometheus operator. Apply it beside the base.
resources:
  - monitoring.yaml
