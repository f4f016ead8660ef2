# A Cluster inside a Helm release is warned at the release.
expect: warn
write:
  helmRelease:
    objects:
      - {base: tanzu-cluster, spec: {topology: {variables: [{base: harbor-variable, value: {tlsCertificateValidation: false}}]}}}
