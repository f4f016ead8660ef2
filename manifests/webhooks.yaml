# Rendered from manifests/chart/templates/webhooks.yaml by `make manifests`. Edit that file.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: forecheck
  labels:
    app.kubernetes.io/name: forecheck
webhooks:
  # Fails open: validation refuses a set that missed a repair which it needs.
  - name: checked-repairs.forecheck.dev
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
    clientConfig:
      service: {namespace: "forecheck", name: forecheck, port: 8443}
    namespaceSelector:
      matchExpressions:
        - {key: forecheck.dev/ignore, operator: NotIn, values: ["true"]}
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["forecheck"]}
    reinvocationPolicy: IfNeeded
    rules:
      - {apiGroups: [actions.github.com], apiVersions: ["*"], resources: [autoscalingrunnersets], operations: [CREATE, UPDATE]}
    matchConditions:
      - name: not-terminating
        expression: "!has(object.metadata.deletionTimestamp)"

  # Makes the repairs that the entry above has missed, as it does until forecheck has filled in its path.
  - name: repairs.forecheck.dev
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
    clientConfig:
      service: {namespace: "forecheck", name: forecheck, port: 8443, path: /mutate}
    namespaceSelector:
      matchExpressions:
        - {key: forecheck.dev/ignore, operator: NotIn, values: ["true"]}
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["forecheck"]}
    rules:
      - {apiGroups: [actions.github.com], apiVersions: ["*"], resources: [autoscalingrunnersets], operations: [CREATE, UPDATE]}
    matchConditions:
      - name: not-terminating
        expression: "!has(object.metadata.deletionTimestamp)"
      - name: may-need-a-repair
        expression: >-
          object.metadata.?labels[?'app.kubernetes.io/version'].orValue('') == ''
          || object.?spec.?listenerTemplate.hasValue() && (oldObject == null || !oldObject.?spec.?listenerTemplate.hasValue())
          || !object.?spec.?template.?spec.?restartPolicy.hasValue()
          && (oldObject == null || oldObject.?spec.?template.?spec.?restartPolicy.hasValue())
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: forecheck
  labels:
    app.kubernetes.io/name: forecheck
webhooks:
  # By default the only entry that fails closed, since ARC deletes a set with a wrong label at once.
  - name: runner-sets.forecheck.dev
    failurePolicy: Fail
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
    clientConfig:
      service: {namespace: "forecheck", name: forecheck, port: 8443, path: /validate}
    namespaceSelector:
      matchExpressions:
        - {key: forecheck.dev/ignore, operator: NotIn, values: ["true"]}
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["forecheck", kube-system]}
    rules:
      - {apiGroups: [actions.github.com], apiVersions: ["*"], resources: [autoscalingrunnersets], operations: [CREATE, UPDATE]}
    matchConditions:
      - name: not-terminating
        expression: "!has(object.metadata.deletionTimestamp)"
      - name: created-or-version-changed
        expression: >-
          oldObject == null
          || object.metadata.?labels[?'app.kubernetes.io/version'] != oldObject.metadata.?labels[?'app.kubernetes.io/version']

  - name: runner-set-checks.forecheck.dev
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
    clientConfig:
      service: {namespace: "forecheck", name: forecheck, port: 8443}
    namespaceSelector:
      matchExpressions:
        - {key: forecheck.dev/ignore, operator: NotIn, values: ["true"]}
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["forecheck"]}
    rules:
      - {apiGroups: [actions.github.com], apiVersions: ["*"], resources: [autoscalingrunnersets], operations: [CREATE, UPDATE]}
    matchConditions:
      - name: not-terminating
        expression: "!has(object.metadata.deletionTimestamp)"
      # Leaves out the controller's own writes: metadata, and defaulting runnerScaleSetName to the name.
      - name: spec-or-version-changed
        expression: >-
          oldObject == null
          || object.metadata.?labels[?'app.kubernetes.io/version'] != oldObject.metadata.?labels[?'app.kubernetes.io/version']
          || oldObject.?spec.orValue({}).exists(key, !(key in object.?spec.orValue({})))
          || object.?spec.orValue({}).exists(key, object.spec[key] != oldObject.?spec[?key].orValue('')
          && (key != 'runnerScaleSetName' || object.spec[key] != object.metadata.name))

  - name: arc-controllers.forecheck.dev
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
    clientConfig:
      service: {namespace: "forecheck", name: forecheck, port: 8443}
    namespaceSelector:
      matchExpressions:
        - {key: forecheck.dev/ignore, operator: NotIn, values: ["true"]}
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["forecheck"]}
    rules:
      - {apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [CREATE, UPDATE]}
    objectSelector:
      matchExpressions:
        - {key: app.kubernetes.io/part-of, operator: In, values: [gha-rs-controller, gha-runner-scale-set-controller]}
    matchConditions:
      - name: not-terminating
        expression: "!has(object.metadata.deletionTimestamp)"
      - name: spec-changed
        expression: oldObject == null || object.?spec != oldObject.?spec

  # Warns when `kubectl scale` starts a stopped controller, and never denies. A Scale has no labels to select by.
  - name: scale-from-zero.forecheck.dev
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 2
    clientConfig:
      service: {namespace: "forecheck", name: forecheck, port: 8443}
    namespaceSelector:
      matchExpressions:
        - {key: forecheck.dev/ignore, operator: NotIn, values: ["true"]}
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["forecheck"]}
    rules:
      - {apiGroups: [apps], apiVersions: [v1], resources: [deployments/scale], operations: [UPDATE]}
    matchConditions:
      - name: from-zero
        expression: oldObject.?spec.?replicas.orValue(0) == 0 && object.?spec.?replicas.orValue(0) > 0

  - name: applications.forecheck.dev
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
    clientConfig:
      service: {namespace: "forecheck", name: forecheck, port: 8443}
    namespaceSelector:
      matchExpressions:
        - {key: forecheck.dev/ignore, operator: NotIn, values: ["true"]}
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["forecheck"]}
    rules:
      - {apiGroups: [argoproj.io], apiVersions: ["*"], resources: [applications], operations: [CREATE, UPDATE]}
    matchConditions:
      - name: not-terminating
        expression: "!has(object.metadata.deletionTimestamp)"
      # Argo CD writes an Application's status all the time. Only the first sight of a Rollout there matters.
      - name: spec-changed-or-rollout-seen
        expression: >-
          oldObject == null || object.?spec != oldObject.?spec
          || object.?status.?resources.orValue([]).exists(it, it.?kind.orValue('') == 'Rollout')
          && !oldObject.?status.?resources.orValue([]).exists(it, it.?kind.orValue('') == 'Rollout')

  # Helm stores a release before it applies any of it. Denying an update would wedge it, and a rollback only warns.
  - name: helm-releases.forecheck.dev
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
    clientConfig:
      service: {namespace: "forecheck", name: forecheck, port: 8443}
    namespaceSelector:
      matchExpressions:
        - {key: forecheck.dev/ignore, operator: NotIn, values: ["true"]}
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["forecheck"]}
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [secrets, configmaps], operations: [CREATE]}
    objectSelector:
      matchExpressions:
        - {key: owner, operator: In, values: [helm]}
        - {key: status, operator: In, values: [pending-install, pending-upgrade, pending-rollback]}
    matchConditions:
      - name: helm-storage
        expression: object.metadata.?name.orValue('').startsWith('sh.helm.release.v1.')

  # The preconditions that a chart declares, when Argo CD, Flux or kubectl writes them.
  - name: preconditions.forecheck.dev
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
    clientConfig:
      service: {namespace: "forecheck", name: forecheck, port: 8443}
    namespaceSelector:
      matchExpressions:
        - {key: forecheck.dev/ignore, operator: NotIn, values: ["true"]}
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["forecheck"]}
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE, UPDATE]}
    objectSelector:
      matchExpressions:
        - {key: forecheck.dev/kind, operator: In, values: [preconditions]}
    matchConditions:
      - name: not-terminating
        expression: "!has(object.metadata.deletionTimestamp)"
      - name: data-or-labels-changed
        expression: oldObject == null || object.?data != oldObject.?data || object.metadata.?labels != oldObject.metadata.?labels

  # The pre-install hook that holds a Codefresh runtime's values. It has no labels.
  - name: runtime-values.forecheck.dev
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
    clientConfig:
      service: {namespace: "forecheck", name: forecheck, port: 8443}
    namespaceSelector:
      matchExpressions:
        - {key: forecheck.dev/ignore, operator: NotIn, values: ["true"]}
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["forecheck"]}
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE]}
    matchConditions:
      - name: values-hook
        expression: >-
          object.metadata.?name.orValue('') in ['helm-values-config', 'validate-values-config']
          && object.?data[?'values.yaml'].hasValue()

  - name: flux-releases.forecheck.dev
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
    clientConfig:
      service: {namespace: "forecheck", name: forecheck, port: 8443}
    namespaceSelector:
      matchExpressions:
        - {key: forecheck.dev/ignore, operator: NotIn, values: ["true"]}
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["forecheck"]}
    rules:
      - {apiGroups: [helm.toolkit.fluxcd.io], apiVersions: ["*"], resources: [helmreleases], operations: [CREATE, UPDATE]}
    matchConditions:
      - name: not-terminating
        expression: "!has(object.metadata.deletionTimestamp)"
      - name: spec-changed
        expression: oldObject == null || object.?spec != oldObject.?spec
      - name: may-be-a-judged-chart
        expression: >-
          object.?spec.?chartRef.hasValue()
          || object.?spec.?chart.?spec.?chart.orValue('').matches('gitops-runtime|gha-runner-scale-set')

  - name: cluster-secrets.forecheck.dev
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
    clientConfig:
      service: {namespace: "forecheck", name: forecheck, port: 8443}
    namespaceSelector:
      matchExpressions:
        - {key: forecheck.dev/ignore, operator: NotIn, values: ["true"]}
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["forecheck"]}
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [secrets], operations: [CREATE, UPDATE]}
    objectSelector:
      matchExpressions:
        - {key: argocd.argoproj.io/secret-type, operator: In, values: [cluster]}
    matchConditions:
      - name: not-terminating
        expression: "!has(object.metadata.deletionTimestamp)"
      - name: data-or-labels-changed
        expression: oldObject == null || object.?data != oldObject.?data || object.metadata.?labels != oldObject.metadata.?labels

  # The next three usually match in kube-system.
  - name: add-cluster-config.forecheck.dev
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
    clientConfig:
      service: {namespace: "forecheck", name: forecheck, port: 8443}
    namespaceSelector:
      matchExpressions:
        - {key: forecheck.dev/ignore, operator: NotIn, values: ["true"]}
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["forecheck"]}
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE, UPDATE]}
    matchConditions:
      - name: add-cluster
        expression: >-
          object.metadata.?name.orValue('').contains('csdp-add-cluster-cm')
          || ['ingressUrl', 'contextName', 'server'].all(key, object.?data[?key].hasValue())
      - name: not-terminating
        expression: "!has(object.metadata.deletionTimestamp)"
      - name: data-changed
        expression: oldObject == null || object.?data != oldObject.?data

  - name: add-cluster-job.forecheck.dev
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
    clientConfig:
      service: {namespace: "forecheck", name: forecheck, port: 8443}
    namespaceSelector:
      matchExpressions:
        - {key: forecheck.dev/ignore, operator: NotIn, values: ["true"]}
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["forecheck"]}
    rules:
      - {apiGroups: [batch], apiVersions: [v1], resources: [jobs], operations: [CREATE]}
    matchConditions:
      - name: add-cluster
        expression: object.spec.template.spec.containers.exists(it, it.?image.orValue('').contains('csdp-add-cluster'))

  - name: add-cluster-account.forecheck.dev
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
    clientConfig:
      service: {namespace: "forecheck", name: forecheck, port: 8443}
    namespaceSelector:
      matchExpressions:
        - {key: forecheck.dev/ignore, operator: NotIn, values: ["true"]}
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["forecheck"]}
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [serviceaccounts], operations: [CREATE]}
    matchConditions:
      - name: add-cluster
        expression: object.metadata.?name.orValue('').matches('^argocd-manager(-[0-9]+)?$')

  - name: registry-trust.forecheck.dev
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
    clientConfig:
      service: {namespace: "forecheck", name: forecheck, port: 8443}
    namespaceSelector:
      matchExpressions:
        - {key: forecheck.dev/ignore, operator: NotIn, values: ["true"]}
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["forecheck"]}
    rules:
      - {apiGroups: [cluster.x-k8s.io], apiVersions: ["*"], resources: [clusters], operations: [CREATE, UPDATE]}
      - {apiGroups: [controlplane.cluster.x-k8s.io], apiVersions: ["*"], resources: [kubeadmcontrolplanes, kubeadmcontrolplanetemplates], operations: [CREATE, UPDATE]}
      - {apiGroups: [bootstrap.cluster.x-k8s.io], apiVersions: ["*"], resources: [kubeadmconfigtemplates], operations: [CREATE, UPDATE]}
      - {apiGroups: [run.tanzu.vmware.com], apiVersions: ["*"], resources: [kappcontrollerconfigs, tanzukubernetesclusters], operations: [CREATE, UPDATE]}
      - {apiGroups: [packaging.carvel.dev], apiVersions: ["*"], resources: [packagerepositories], operations: [CREATE, UPDATE]}
      - {apiGroups: [kappctrl.k14s.io], apiVersions: ["*"], resources: [apps], operations: [CREATE, UPDATE]}
    matchConditions:
      - name: not-terminating
        expression: "!has(object.metadata.deletionTimestamp)"
      - name: spec-changed
        expression: oldObject == null || object.?spec != oldObject.?spec

  - name: registry-settings.forecheck.dev
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
    clientConfig:
      service: {namespace: "forecheck", name: forecheck, port: 8443}
    namespaceSelector:
      matchExpressions:
        - {key: forecheck.dev/ignore, operator: NotIn, values: ["true"]}
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["forecheck"]}
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [configmaps, secrets], operations: [CREATE, UPDATE]}
    matchConditions:
      - name: controller-settings
        expression: object.metadata.?name.orValue('') in ['kapp-controller-config', 'tkr-controller-config']
      - name: not-terminating
        expression: "!has(object.metadata.deletionTimestamp)"
      - name: data-changed
        expression: oldObject == null || object.?data != oldObject.?data

  # Workloads, claims and Ingresses that are written one by one. Its time-out is short, since every deployment meets it.
  - name: workloads.forecheck.dev
    failurePolicy: Ignore
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    timeoutSeconds: 3
    clientConfig:
      service: {namespace: "forecheck", name: forecheck, port: 8443}
    namespaceSelector:
      matchExpressions:
        - {key: forecheck.dev/ignore, operator: NotIn, values: ["true"]}
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["forecheck"]}
    rules:
      - {apiGroups: [apps], apiVersions: [v1], resources: [daemonsets, deployments, replicasets, statefulsets], operations: [CREATE, UPDATE]}
      - {apiGroups: [batch], apiVersions: [v1], resources: [cronjobs, jobs], operations: [CREATE, UPDATE]}
      - {apiGroups: [networking.k8s.io], apiVersions: [v1], resources: [ingresses], operations: [CREATE, UPDATE]}
      - {apiGroups: [""], apiVersions: [v1], resources: [replicationcontrollers], operations: [CREATE, UPDATE]}
      - {apiGroups: [""], apiVersions: [v1], resources: [persistentvolumeclaims, pods], operations: [CREATE]}
    matchConditions:
      - name: not-terminating
        expression: "!has(object.metadata.deletionTimestamp)"
      # A StatefulSet's claims have no owner, so they are known by who writes them.
      - name: not-made-by-a-controller
        expression: >-
          !object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller.orValue(false))
          && !(request.userInfo.username in ['system:kube-controller-manager', 'system:serviceaccount:kube-system:statefulset-controller'])
      - name: more-than-replicas-changed
        expression: >-
          oldObject == null
          || object.spec.exists(key, key != 'replicas' && object.spec[?key] != oldObject.spec[?key])
          || oldObject.spec.exists(key, key != 'replicas' && !(key in object.spec))
      - name: not-sent-as-an-arc-controller
        expression: >-
          request.resource.resource != 'deployments'
          || !(object.metadata.?labels[?'app.kubernetes.io/part-of'].orValue('') in ['gha-rs-controller', 'gha-runner-scale-set-controller'])
      - name: not-sent-as-an-add-cluster-job
        expression: >-
          request.resource.resource != 'jobs' || oldObject != null
          || !object.spec.template.spec.containers.exists(it, it.?image.orValue('').contains('csdp-add-cluster'))
