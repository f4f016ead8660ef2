# A Supervisor wants base64 inside the Secret's own base64.
expect: deny
cluster: [{apiVersion: v1, kind: Secret, metadata: {name: shop-user-trusted-ca-secret}, stringData: {good: <ca.crt in base64>, bad: <ca.crt>}}]
write:
  base: tanzu-cluster
  spec:
    topology:
      class: tanzukubernetescluster
      variables:
        - {name: trust, value: {additionalTrustedCAs: [{name: good}, {name: bad}]}}
