# The encoding is known only from examples.
expect: warn
write:
  base: tanzu-cluster
  spec:
    topology:
      class: builtin-generic-v3.3.0
      variables:
        - {name: osConfiguration, value: {trust: {additionalTrustedCAs: [{caCert: {content: <ca.crt in base64>}}]}}}
