rule: release-api-missing
expect: quiet
check:
  repository: true
  offline: true
  files:
    all.yaml: [{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingAdmissionPolicy, metadata: {name: a}}, {apiVersion: flowcontrol.apiserver.k8s.io/v1beta3, kind: FlowSchema, metadata: {name: a}}, {apiVersion: skaffold/v4beta1, kind: Config, metadata: {name: a}}, {apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: a}}]
