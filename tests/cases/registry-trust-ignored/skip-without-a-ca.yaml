# The class writes the flag only beside a CA.
expect: warn
write:
  base: tanzu-cluster
  spec:
    topology:
      variables:
        - {base: harbor-variable, value: {tlsCertificateValidation: false}}
