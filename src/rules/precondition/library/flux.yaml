# Checked against helm-controller v1.6.3 and kustomize-controller v1.9.4. They leave a suspended resource alone.
# An ExternalArtifact is not looked for, because a controller makes it.
preconditions:
  - name: flux-helm-release
    match: {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease}
    requires:
      - object:
          apiVersion: source.toolkit.fluxcd.io/v1
          kind: HelmRepository
          name: {from: spec.chart.spec.sourceRef.name}
          namespace: {from: spec.chart.spec.sourceRef.namespace, default: ""}
        when: {spec.chart.spec.sourceRef.kind: HelmRepository}
        unless: &suspended {spec.suspend: true}
        remedy: &create-source Create the source, or correct the kind, name and namespace in sourceRef.
      - object:
          apiVersion: source.toolkit.fluxcd.io/v1
          kind: GitRepository
          name: {from: spec.chart.spec.sourceRef.name}
          namespace: {from: spec.chart.spec.sourceRef.namespace, default: ""}
        when: {spec.chart.spec.sourceRef.kind: GitRepository}
        unless: *suspended
        remedy: *create-source
      - object:
          apiVersion: source.toolkit.fluxcd.io/v1
          kind: Bucket
          name: {from: spec.chart.spec.sourceRef.name}
          namespace: {from: spec.chart.spec.sourceRef.namespace, default: ""}
        when: {spec.chart.spec.sourceRef.kind: Bucket}
        unless: *suspended
        remedy: *create-source
      - object:
          apiVersion: source.toolkit.fluxcd.io/v1
          kind: OCIRepository
          name: {from: spec.chartRef.name}
          namespace: {from: spec.chartRef.namespace, default: ""}
        when: {spec.chartRef.kind: OCIRepository}
        unless: *suspended
        remedy: &create-chart Create the source, or correct the kind, name and namespace in chartRef.
      - object:
          apiVersion: source.toolkit.fluxcd.io/v1
          kind: HelmChart
          name: {from: spec.chartRef.name}
          namespace: {from: spec.chartRef.namespace, default: ""}
        when: {spec.chartRef.kind: HelmChart}
        unless: *suspended
        remedy: *create-chart
      - object:
          apiVersion: helm.toolkit.fluxcd.io/v2
          kind: HelmRelease
          name: {from: "spec.dependsOn[*].name"}
          namespace: {from: "spec.dependsOn[*].namespace", default: ""}
        unless: *suspended
        remedy: Create that HelmRelease, or correct the name and namespace in dependsOn.
      # Values are read in the HelmRelease's own namespace, whatever targetNamespace and kubeConfig say.
      - configMap: &values
          name: {from: "spec.valuesFrom[*].name"}
          keys: [{from: "spec.valuesFrom[*].valuesKey", default: values.yaml}]
        when: {"spec.valuesFrom[*].kind": ConfigMap}
        unless: &values-not-needed {spec.suspend: true, "spec.valuesFrom[*].optional": true}
        remedy: &create-values Provide the values, correct the name or valuesKey, or mark the reference optional.
      - secret: *values
        when: {"spec.valuesFrom[*].kind": Secret}
        unless: *values-not-needed
        remedy: *create-values
      # With kubeConfig, the account is in the other cluster.
      - &account
        object: {apiVersion: v1, kind: ServiceAccount, name: {from: spec.serviceAccountName}}
        when: {spec.kubeConfig.secretRef.name: null, spec.kubeConfig.configMapRef.name: null}
        # Flux's own install brings these two.
        unless: {spec.suspend: true, spec.serviceAccountName: [kustomize-controller, helm-controller]}
        remedy: Create the ServiceAccount with its RoleBinding in this namespace, or correct serviceAccountName.

  - name: flux-kustomization
    match: {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization}
    requires:
      - object:
          apiVersion: source.toolkit.fluxcd.io/v1
          kind: GitRepository
          name: {from: spec.sourceRef.name}
          namespace: {from: spec.sourceRef.namespace, default: ""}
        when: {spec.sourceRef.kind: GitRepository}
        unless: *suspended
        remedy: *create-source
      - object:
          apiVersion: source.toolkit.fluxcd.io/v1
          kind: OCIRepository
          name: {from: spec.sourceRef.name}
          namespace: {from: spec.sourceRef.namespace, default: ""}
        when: {spec.sourceRef.kind: OCIRepository}
        unless: *suspended
        remedy: *create-source
      - object:
          apiVersion: source.toolkit.fluxcd.io/v1
          kind: Bucket
          name: {from: spec.sourceRef.name}
          namespace: {from: spec.sourceRef.namespace, default: ""}
        when: {spec.sourceRef.kind: Bucket}
        unless: *suspended
        remedy: *create-source
      - object:
          apiVersion: kustomize.toolkit.fluxcd.io/v1
          kind: Kustomization
          name: {from: "spec.dependsOn[*].name"}
          namespace: {from: "spec.dependsOn[*].namespace", default: ""}
        unless: *suspended
        remedy: Create that Kustomization, or correct the name and namespace in dependsOn.
      # Kustomizations come in layers, and an earlier layer often applies the variables of a later one.
      - configMap: &variables {name: {from: "spec.postBuild.substituteFrom[*].name"}}
        when: {"spec.postBuild.substituteFrom[*].kind": ConfigMap, spec.dependsOn: null}
        unless: &variables-not-needed {spec.suspend: true, "spec.postBuild.substituteFrom[*].optional": true}
        remedy: &create-variables Provide the variables, correct the name, or mark the reference optional.
      - secret: *variables
        when: {"spec.postBuild.substituteFrom[*].kind": Secret, spec.dependsOn: null}
        unless: *variables-not-needed
        remedy: *create-variables
      - *account
      - secret: {name: {from: spec.decryption.secretRef.name}}
        unless: *suspended
        remedy: Create the Secret with the decryption key in this namespace, or correct decryption.secretRef.

  - name: flux-image-policy
    match: {apiVersion: image.toolkit.fluxcd.io/v1, kind: ImagePolicy}
    requires:
      - object:
          apiVersion: image.toolkit.fluxcd.io/v1
          kind: ImageRepository
          name: {from: spec.imageRepositoryRef.name}
          namespace: {from: spec.imageRepositoryRef.namespace, default: ""}
        unless: *suspended
        remedy: Create the ImageRepository, or correct imageRepositoryRef.
