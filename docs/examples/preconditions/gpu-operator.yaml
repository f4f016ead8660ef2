# What the manual of NVIDIA's GPU Operator 24.6 asks for. The format cannot say that all GPU nodes have the same OS version.
apiVersion: forecheck.dev/v1alpha1
kind: Preconditions
requires:
  - kubernetes: ">=1.22 <1.31"
    action: warn
  - anyOf:
      - nodes: {runtime: {name: containerd, version: ">=1.4"}, tolerations: &gpu [{key: nvidia.com/gpu, operator: Exists}]}
      - nodes: {runtime: {name: cri-o}, tolerations: *gpu}
  - nodes: {osImages: [Ubuntu 20.04*, Ubuntu 22.04*, Red Hat Enterprise Linux*], tolerations: *gpu}
    action: warn
  - not:
      anyOf:
        - namespace: {labels: {pod-security.kubernetes.io/enforce: baseline}}
        - namespace: {labels: {pod-security.kubernetes.io/enforce: restricted}}
    remedy: Label the namespace with pod-security.kubernetes.io/enforce=privileged.
  # Keep this only for a first install with nfd.enabled.
  - not: {crd: {name: nodefeatures.nfd.k8s-sigs.io}}
    action: warn
    remedy: If Node Feature Discovery is running already, set nfd.enabled=false.
