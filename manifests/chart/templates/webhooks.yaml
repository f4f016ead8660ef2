{{- include "forecheck.requireValues" . -}}
{{- $on := .Values.families -}}
{{- if not (has true (values $on)) }}
{{- fail "Every family is off, so forecheck would judge nothing. Turn one on in families." }}
{{- end -}}
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
{{ include "forecheck.configurationMetadata" . }}
{{- /* It stays when it is empty, since forecheck renews its CA only once both configurations hold the new one. */}}
{{- if $on.arc }}
webhooks:
  # Fails open: validation refuses a set that missed a repair which it needs.
  - name: checked-repairs.forecheck.dev
    {{ include "forecheck.webhook" (list . "" "Ignore") }}
    reinvocationPolicy: IfNeeded
    rules:
      - {apiGroups: [actions.github.com], apiVersions: ["*"], resources: [autoscalingrunnersets], operations: [CREATE, UPDATE]}
    {{ include "forecheck.matchConditions" $ }}
      {{ include "forecheck.notTerminating" . }}

  # Makes the repairs that the entry above has missed, as it does until forecheck has filled in its path.
  - name: repairs.forecheck.dev
    {{ include "forecheck.webhook" (list . "/mutate" (.Values.webhook.failurePolicy | default "Ignore")) }}
    rules:
      - {apiGroups: [actions.github.com], apiVersions: ["*"], resources: [autoscalingrunnersets], operations: [CREATE, UPDATE]}
    {{ include "forecheck.matchConditions" $ }}
      {{ include "forecheck.notTerminating" . }}
      {{- include "forecheck.onlyWhereEnforced" . }}
      - name: may-need-a-repair
        expression: >-
          object.metadata.?labels[?'app.kubernetes.io/version'].orValue('') == ''
          || object.?spec.?listenerTemplate.hasValue() && (oldObject == null || !oldObject.?spec.?listenerTemplate.hasValue())
          || !object.?spec.?template.?spec.?restartPolicy.hasValue()
          && (oldObject == null || oldObject.?spec.?template.?spec.?restartPolicy.hasValue())
{{- end }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
{{ include "forecheck.configurationMetadata" . }}
webhooks:
  {{- if $on.arc }}
  # By default the only entry that fails closed, since ARC deletes a set with a wrong label at once.
  - name: runner-sets.forecheck.dev
    {{ include "forecheck.webhook" (list . "/validate" (.Values.webhook.failurePolicy | default "Fail")) }}
    rules:
      - {apiGroups: [actions.github.com], apiVersions: ["*"], resources: [autoscalingrunnersets], operations: [CREATE, UPDATE]}
    {{ include "forecheck.matchConditions" $ }}
      {{ include "forecheck.notTerminating" . }}
      {{- include "forecheck.onlyWhereEnforced" . }}
      - name: created-or-version-changed
        expression: >-
          oldObject == null
          || object.metadata.?labels[?'app.kubernetes.io/version'] != oldObject.metadata.?labels[?'app.kubernetes.io/version']
  {{- end }}
  {{- $entries := include "forecheck.entries" . }}
  {{- $entries }}
  {{- if and (eq .Values.webhook.failurePolicy "Fail") (not (include "forecheck.isObserving" .)) }}

  # An entry that fails closed shows its URL to the writer, so each has a twin that only asks whether forecheck is up.
  {{- range (printf "webhooks:%s" $entries | fromYaml).webhooks }}
  {{- $_ := set . "name" (printf "up.%s" .name) }}
  {{- $_ := set . "failurePolicy" "Fail" }}
  {{- /* /mutate would answer a runner set with a patch, which a validating entry may not do. */}}
  {{- $_ := set .clientConfig.service "path" (ternary "/validate" "/mutate" (hasPrefix "up.runner-set-checks" .name)) }}
  {{- $exempt := dict "key" "kubernetes.io/metadata.name" "operator" "NotIn" "values" (list "kube-system") }}
  {{- $_ := set .namespaceSelector "matchExpressions" (append .namespaceSelector.matchExpressions $exempt) }}
  {{- $_ := set . "matchConditions" (concat .matchConditions (include "forecheck.onlyWhereEnforced" $ | fromYamlArray)) }}
  {{- toYaml (list .) | nindent 2 }}
  {{- end }}
  {{- end }}

{{- /* The entries that fail open. None has a path: forecheck writes a secret one into each. */}}
{{- define "forecheck.entries" }}
{{- $on := .Values.families }}
  {{- if $on.arc }}

  - name: runner-set-checks.forecheck.dev
    {{ include "forecheck.webhook" (list . "" "Ignore") }}
    rules:
      - {apiGroups: [actions.github.com], apiVersions: ["*"], resources: [autoscalingrunnersets], operations: [CREATE, UPDATE]}
    {{ include "forecheck.matchConditions" $ }}
      {{ include "forecheck.notTerminating" . }}
      # Leaves out the controller's own writes: metadata, and defaulting runnerScaleSetName to the name.
      - name: spec-or-version-changed
        expression: >-
          oldObject == null
          || object.metadata.?labels[?'app.kubernetes.io/version'] != oldObject.metadata.?labels[?'app.kubernetes.io/version']
          || oldObject.?spec.orValue({}).exists(key, !(key in object.?spec.orValue({})))
          || object.?spec.orValue({}).exists(key, object.spec[key] != oldObject.?spec[?key].orValue('')
          && (key != 'runnerScaleSetName' || object.spec[key] != object.metadata.name))

  - name: arc-controllers.forecheck.dev
    {{ include "forecheck.webhook" (list . "" "Ignore") }}
    rules:
      - {apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [CREATE, UPDATE]}
    objectSelector:
      matchExpressions:
        - {key: app.kubernetes.io/part-of, operator: In, values: [gha-rs-controller, gha-runner-scale-set-controller]}
    {{ include "forecheck.matchConditions" $ }}
      {{ include "forecheck.notTerminating" . }}
      {{ include "forecheck.changed" "spec" }}

  # Warns when `kubectl scale` starts a stopped controller, and never denies. A Scale has no labels to select by.
  - name: scale-from-zero.forecheck.dev
    {{ include "forecheck.webhook" (list . "" "Ignore" 2) }}
    rules:
      - {apiGroups: [apps], apiVersions: [v1], resources: [deployments/scale], operations: [UPDATE]}
    {{ include "forecheck.matchConditions" $ }}
      - name: from-zero
        expression: oldObject.?spec.?replicas.orValue(0) == 0 && object.?spec.?replicas.orValue(0) > 0
  {{- end }}
  {{- if or $on.arc $on.argocd $on.codefresh }}

  - name: applications.forecheck.dev
    {{ include "forecheck.webhook" (list . "" "Ignore") }}
    rules:
      - {apiGroups: [argoproj.io], apiVersions: ["*"], resources: [applications], operations: [CREATE, UPDATE]}
    {{ include "forecheck.matchConditions" $ }}
      {{ include "forecheck.notTerminating" . }}
      # Argo CD writes an Application's status all the time. Only the first sight of a Rollout there matters.
      - name: spec-changed-or-rollout-seen
        expression: >-
          oldObject == null || object.?spec != oldObject.?spec
          || object.?status.?resources.orValue([]).exists(it, it.?kind.orValue('') == 'Rollout')
          && !oldObject.?status.?resources.orValue([]).exists(it, it.?kind.orValue('') == 'Rollout')
  {{- end }}

  # Helm stores a release before it applies any of it. Denying an update would wedge it, and a rollback only warns.
  - name: helm-releases.forecheck.dev
    {{ include "forecheck.webhook" (list . "" "Ignore") }}
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [secrets, configmaps], operations: [CREATE]}
    objectSelector:
      matchExpressions:
        - {key: owner, operator: In, values: [helm]}
        - {key: status, operator: In, values: [pending-install, pending-upgrade, pending-rollback]}
    {{ include "forecheck.matchConditions" $ }}
      - name: helm-storage
        expression: object.metadata.?name.orValue('').startsWith('sh.helm.release.v1.')
  {{- if $on.precondition }}

  # The preconditions that a chart declares, when Argo CD, Flux or kubectl writes them.
  - name: preconditions.forecheck.dev
    {{ include "forecheck.webhook" (list . "" "Ignore") }}
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE, UPDATE]}
    objectSelector:
      matchExpressions:
        - {key: forecheck.dev/kind, operator: In, values: [preconditions]}
    {{ include "forecheck.matchConditions" $ }}
      {{ include "forecheck.notTerminating" . }}
      {{ include "forecheck.dataOrLabelsChanged" . }}
  {{- end }}
  {{- if $on.codefresh }}

  # The pre-install hook that holds a Codefresh runtime's values. It has no labels.
  - name: runtime-values.forecheck.dev
    {{ include "forecheck.webhook" (list . "" "Ignore") }}
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE]}
    {{ include "forecheck.matchConditions" $ }}
      - name: values-hook
        expression: >-
          object.metadata.?name.orValue('') in ['helm-values-config', 'validate-values-config']
          && object.?data[?'values.yaml'].hasValue()
  {{- end }}
  {{- if or $on.arc $on.argocd $on.codefresh }}

  - name: flux-releases.forecheck.dev
    {{ include "forecheck.webhook" (list . "" "Ignore") }}
    rules:
      - {apiGroups: [helm.toolkit.fluxcd.io], apiVersions: ["*"], resources: [helmreleases], operations: [CREATE, UPDATE]}
    {{ include "forecheck.matchConditions" $ }}
      {{ include "forecheck.notTerminating" . }}
      {{ include "forecheck.changed" "spec" }}
      - name: may-be-a-judged-chart
        expression: >-
          object.?spec.?chartRef.hasValue()
          || object.?spec.?chart.?spec.?chart.orValue('').matches('gitops-runtime|gha-runner-scale-set')
  {{- end }}
  {{- if $on.argocd }}

  - name: cluster-secrets.forecheck.dev
    {{ include "forecheck.webhook" (list . "" "Ignore") }}
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [secrets], operations: [CREATE, UPDATE]}
    objectSelector:
      matchExpressions:
        - {key: argocd.argoproj.io/secret-type, operator: In, values: [cluster]}
    {{ include "forecheck.matchConditions" $ }}
      {{ include "forecheck.notTerminating" . }}
      {{ include "forecheck.dataOrLabelsChanged" . }}
  {{- end }}
  {{- if $on.addcluster }}

  # The next three usually match in kube-system.
  - name: add-cluster-config.forecheck.dev
    {{ include "forecheck.webhook" (list . "" "Ignore") }}
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [configmaps], operations: [CREATE, UPDATE]}
    {{ include "forecheck.matchConditions" $ }}
      - name: add-cluster
        expression: >-
          object.metadata.?name.orValue('').contains('csdp-add-cluster-cm')
          || ['ingressUrl', 'contextName', 'server'].all(key, object.?data[?key].hasValue())
      {{ include "forecheck.notTerminating" . }}
      {{ include "forecheck.changed" "data" }}

  - name: add-cluster-job.forecheck.dev
    {{ include "forecheck.webhook" (list . "" "Ignore") }}
    rules:
      - {apiGroups: [batch], apiVersions: [v1], resources: [jobs], operations: [CREATE]}
    {{ include "forecheck.matchConditions" $ }}
      - name: add-cluster
        expression: object.spec.template.spec.containers.exists(it, it.?image.orValue('').contains('csdp-add-cluster'))

  - name: add-cluster-account.forecheck.dev
    {{ include "forecheck.webhook" (list . "" "Ignore") }}
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [serviceaccounts], operations: [CREATE]}
    {{ include "forecheck.matchConditions" $ }}
      - name: add-cluster
        expression: object.metadata.?name.orValue('').matches('^argocd-manager(-[0-9]+)?$')
  {{- end }}
  {{- if $on.registry }}

  - name: registry-trust.forecheck.dev
    {{ include "forecheck.webhook" (list . "" "Ignore") }}
    rules:
      - {apiGroups: [cluster.x-k8s.io], apiVersions: ["*"], resources: [clusters], operations: [CREATE, UPDATE]}
      - {apiGroups: [controlplane.cluster.x-k8s.io], apiVersions: ["*"], resources: [kubeadmcontrolplanes, kubeadmcontrolplanetemplates], operations: [CREATE, UPDATE]}
      - {apiGroups: [bootstrap.cluster.x-k8s.io], apiVersions: ["*"], resources: [kubeadmconfigtemplates], operations: [CREATE, UPDATE]}
      - {apiGroups: [run.tanzu.vmware.com], apiVersions: ["*"], resources: [kappcontrollerconfigs, tanzukubernetesclusters], operations: [CREATE, UPDATE]}
      - {apiGroups: [packaging.carvel.dev], apiVersions: ["*"], resources: [packagerepositories], operations: [CREATE, UPDATE]}
      - {apiGroups: [kappctrl.k14s.io], apiVersions: ["*"], resources: [apps], operations: [CREATE, UPDATE]}
    {{ include "forecheck.matchConditions" $ }}
      {{ include "forecheck.notTerminating" . }}
      {{ include "forecheck.changed" "spec" }}

  - name: registry-settings.forecheck.dev
    {{ include "forecheck.webhook" (list . "" "Ignore") }}
    rules:
      - {apiGroups: [""], apiVersions: [v1], resources: [configmaps, secrets], operations: [CREATE, UPDATE]}
    {{ include "forecheck.matchConditions" $ }}
      - name: controller-settings
        expression: object.metadata.?name.orValue('') in ['kapp-controller-config', 'tkr-controller-config']
      {{ include "forecheck.notTerminating" . }}
      {{ include "forecheck.changed" "data" }}
  {{- end }}
  {{- if and $on.release (ne (toString .Values.judgeWorkloads) "false") }}

  # Workloads, claims and Ingresses that are written one by one. Its time-out is short, since every deployment meets it.
  - name: workloads.forecheck.dev
    {{ include "forecheck.webhook" (list . "" "Ignore" 3) }}
    rules:
      - {apiGroups: [apps], apiVersions: [v1], resources: [daemonsets, deployments, replicasets, statefulsets], operations: [CREATE, UPDATE]}
      - {apiGroups: [batch], apiVersions: [v1], resources: [cronjobs, jobs], operations: [CREATE, UPDATE]}
      - {apiGroups: [networking.k8s.io], apiVersions: [v1], resources: [ingresses], operations: [CREATE, UPDATE]}
      - {apiGroups: [""], apiVersions: [v1], resources: [replicationcontrollers], operations: [CREATE, UPDATE]}
      - {apiGroups: [""], apiVersions: [v1], resources: [persistentvolumeclaims, pods], operations: [CREATE]}
    {{ include "forecheck.matchConditions" $ }}
      {{ include "forecheck.notTerminating" . }}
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
      {{- if $on.arc }}
      - name: not-sent-as-an-arc-controller
        expression: >-
          request.resource.resource != 'deployments'
          || !(object.metadata.?labels[?'app.kubernetes.io/part-of'].orValue('') in ['gha-rs-controller', 'gha-runner-scale-set-controller'])
      {{- end }}
      {{- if $on.addcluster }}
      - name: not-sent-as-an-add-cluster-job
        expression: >-
          request.resource.resource != 'jobs' || oldObject != null
          || !object.spec.template.spec.containers.exists(it, it.?image.orValue('').contains('csdp-add-cluster'))
      {{- end }}
  {{- end }}
  {{- with and $on.precondition .Values.extraKinds }}

  # The kinds for which the config file declares preconditions.
  - name: extra-kinds.forecheck.dev
    {{ include "forecheck.webhook" (list $ "" "Ignore") }}
    rules:
      {{- range . }}
      - apiGroups: {{ required "Each entry of extraKinds needs apiGroups." .apiGroups | toJson }}
        apiVersions: ["*"]
        resources: {{ required "Each entry of extraKinds needs resources." .resources | toJson }}
        operations: [CREATE, UPDATE]
      {{- end }}
    {{ include "forecheck.matchConditions" $ }}
      {{ include "forecheck.notTerminating" $ }}
      - name: not-made-by-a-controller
        expression: "!object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller.orValue(false))"
      # Not every kind has a spec, so all top-level fields but two are compared.
      - name: content-or-labels-changed
        expression: >-
          oldObject == null || object.metadata.?labels != oldObject.metadata.?labels
          || object.exists(key, !(key in ['metadata', 'status']) && object[?key] != oldObject[?key])
          || oldObject.exists(key, !(key in ['metadata', 'status']) && !(key in object))
  {{- end }}
{{- end }}
