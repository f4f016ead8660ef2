# What the manual of Rancher asks for. No API shows the hosts' clocks or firewalls.
apiVersion: forecheck.dev/v1alpha1
kind: Preconditions
requires:
  - kubernetes: "<1.37"
  - namespace: {name: cattle-system}
  - ingressClass: {}
    action: warn
  # Keep these unless ingress.tls.source is secret.
  - crd: {name: certificates.cert-manager.io}
  - api: {apiVersion: cert-manager.io/v1, kind: Issuer}
  # For production it recommends three machines with 4 CPUs and 16 GB, of which a little less is allocatable.
  - nodes: {count: 3, cpu: 3500m, memory: 13G, architectures: [amd64]}
    action: warn
