# Nothing reads the CA while verification is off.
expect: warn
write:
  base: tanzu-cluster
  spec:
    topology:
      variables:
        - {base: harbor-variable, value: {tlsCertificateValidation: false}}
        - {name: trust, value: {additionalTrustedCAs: [{name: imageRepository, data: <expired.crt in base64>}]}}
