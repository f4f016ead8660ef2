# What the manual of the chart for GitLab 18.9 asks for. No API shows Helm's version or the DNS records.
apiVersion: forecheck.dev/v1alpha1
kind: Preconditions
requires:
  - kubernetes: ">=1.32"
  - nodes: {architectures: [amd64, arm64]}
  # It recommends machines with 8 CPUs and 30 GB in all, of which a little less is allocatable.
  - nodes: {total: {cpu: 7500m, memory: 26G}}
    action: warn
  # Keep this unless the values name a class or volumes.
  - storageClass: {default: true}
