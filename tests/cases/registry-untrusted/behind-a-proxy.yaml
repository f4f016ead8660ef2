# The proxy serves nodes a certificate of its own, which forecheck does not see.
expect: warn
base: registry-example
write:
  base: tanzu-cluster
  spec:
    topology:
      variables:
        - {base: harbor-variable}
        - {name: proxy, value: {httpsProxy: "http://proxy.test"}}
        - {name: trust, value: {additionalTrustedCAs: [{name: proxy, data: <other.crt in base64>}]}}
