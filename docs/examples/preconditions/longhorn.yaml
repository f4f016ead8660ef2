# What the manual of Longhorn 1.8 asks for. No API shows its host packages, such as open-iscsi, or mount propagation.
apiVersion: forecheck.dev/v1alpha1
kind: Preconditions
requires:
  - kubernetes: ">=1.25"
  - namespace: {name: longhorn-system}
  - upgradeFrom: ">=1.7 <1.9"
    remedy: Longhorn is upgraded one minor version at a time.
  - nodes: {every: true, architectures: [amd64, arm64]}
  - not: {nodes: {runtime: {name: containerd, version: "<1.3.7"}}}
    remedy: Longhorn needs containerd 1.3.7 or later.
  - nodes: {every: true, kernel: ">=5.8"}
    action: warn
  # It recommends three machines with 4 CPUs and 4 GiB, of which a little less is allocatable.
  - nodes: {count: 3, cpu: 3500m, memory: 3Gi}
    action: warn
