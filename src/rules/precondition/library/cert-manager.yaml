# Checked against cert-manager v1.21.1.
preconditions:
  - name: cert-manager-issuer
    match: {apiVersion: cert-manager.io/v1, kind: Certificate}
    # An issuer of another group belongs to another controller, even if its kind is Issuer or ClusterIssuer.
    requires:
      - object: {apiVersion: cert-manager.io/v1, kind: Issuer, name: {from: spec.issuerRef.name}}
        when: {spec.issuerRef.kind: [Issuer, null], spec.issuerRef.group: [cert-manager.io, null]}
        remedy: Create the Issuer, or correct issuerRef. For a ClusterIssuer, set issuerRef.kind.
      - object: {apiVersion: cert-manager.io/v1, kind: ClusterIssuer, name: {from: spec.issuerRef.name}}
        when: {spec.issuerRef.kind: ClusterIssuer, spec.issuerRef.group: [cert-manager.io, null]}
        remedy: Create the ClusterIssuer, or correct issuerRef.

  - name: cert-manager-ca
    match: {apiVersion: cert-manager.io/v1, kind: Issuer}
    # A ClusterIssuer's Secret is in a namespace that only cert-manager's flags tell.
    requires:
      - secret: {name: {from: spec.ca.secretName}, keys: [tls.crt, tls.key]}
        remedy: Provide the CA's Secret with tls.crt and tls.key, or correct spec.ca.secretName.

  - name: cert-manager-ingress
    match: {apiVersion: networking.k8s.io/v1, kind: Ingress}
    requires:
      - object: {apiVersion: cert-manager.io/v1, kind: Issuer, name: {from: 'metadata.annotations["cert-manager.io/issuer"]'}}
        when:
          metadata.annotations["cert-manager.io/issuer-kind"]: [Issuer, null]
          metadata.annotations["cert-manager.io/issuer-group"]: [cert-manager.io, null]
        unless: &no-certificate {"spec.tls[0].secretName": null}
        remedy: Create the Issuer, or correct the annotation. For a ClusterIssuer, use cert-manager.io/cluster-issuer.
      - object:
          apiVersion: cert-manager.io/v1
          kind: ClusterIssuer
          name: {from: 'metadata.annotations["cert-manager.io/cluster-issuer"]'}
        unless: *no-certificate
        remedy: Create the ClusterIssuer, or correct the annotation.
