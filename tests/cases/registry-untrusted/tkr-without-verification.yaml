# The TKR controller's skip flag is an argument of its Deployment.
expect: quiet
base: registry-example
cluster:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: tkr-source-controller-manager, namespace: tkg-system}
    spec: {template: {spec: {containers: [{name: manager, args: [--skip-verify-registry-cert]}]}}}
write: {base: tkr-config, data: {caCerts: <other.crt>}}
