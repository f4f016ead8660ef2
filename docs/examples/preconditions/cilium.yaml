# What the manual of Cilium 1.18 asks for. No API shows the kernel's build options or the open ports.
apiVersion: forecheck.dev/v1alpha1
kind: Preconditions
requires:
  - kubernetes: ">=1.30 <1.34"
    action: warn
    remedy: Cilium 1.18 is tested only on these versions.
  - nodes: {every: true, architectures: [amd64, arm64], tolerations: &any [{operator: Exists}]}
  - nodes: {every: true, kernel: ">=4.18", tolerations: *any}
  - nodes: {every: true, kernel: ">=5.10", tolerations: *any}
    action: warn
    remedy: An older kernel will do only if it has the later features, as that of RHEL 8.10 has.
  - upgradeFrom: ">=1.17"
  # Keep this only where gatewayAPI.enabled is set.
  - crd: {name: gateways.gateway.networking.k8s.io}
