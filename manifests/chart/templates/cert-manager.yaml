{{- if .Values.certificates.certManager }}
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: forecheck-self-signed, namespace: {{ .Release.Namespace }}}
spec:
  selfSigned: {}
---
# A CA of its own, so that renewing the serving certificate leaves caBundle as it is.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: forecheck-ca, namespace: {{ .Release.Namespace }}}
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
metadata: {name: forecheck-ca, namespace: {{ .Release.Namespace }}}
spec:
  ca: {secretName: forecheck-ca}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: forecheck, namespace: {{ .Release.Namespace }}}
spec:
  dnsNames: [forecheck.{{ .Release.Namespace }}.svc]
  secretName: {{ include "forecheck.givenSecret" . }}
  privateKey: {algorithm: ECDSA}
  issuerRef: {name: forecheck-ca}
{{- end }}
