# Kubernetes writes the token.
expect: quiet
write:
  helmRelease:
    objects:
      - apiVersion: v1
        kind: Secret
        metadata: {name: login, annotations: {kubernetes.io/service-account.name: default}}
        type: kubernetes.io/service-account-token
      - base: declaration
        data:
          preconditions.yaml: {asYaml: {base: document, requires: [{secret: {name: login, keys: [token, ca.crt]}}]}}
