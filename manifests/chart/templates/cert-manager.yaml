{{- include "forecheck.requireValues" . -}}
{{- if .Values.certificates.certManager }}
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "forecheck.namedMetadata" (list . "forecheck-self-signed") }}
spec:
  selfSigned: {}
---
# A CA of its own, so that renewing the serving certificate leaves caBundle as it is.
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "forecheck.namedMetadata" (list . "forecheck-ca") }}
spec:
  isCA: true
  commonName: forecheck CA
  duration: 87600h
  secretName: forecheck-ca
  privateKey: {algorithm: ECDSA, rotationPolicy: Never}
  issuerRef: {name: forecheck-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "forecheck.namedMetadata" (list . "forecheck-ca") }}
spec:
  ca: {secretName: forecheck-ca}
---
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "forecheck.namedMetadata" (list . "forecheck") }}
spec:
  dnsNames: [forecheck.{{ .Release.Namespace }}.svc]
  secretName: {{ include "forecheck.givenSecret" . }}
  privateKey: {algorithm: ECDSA}
  issuerRef: {name: forecheck-ca}
{{- end }}
