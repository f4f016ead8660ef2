addcluster-permissions-example:
  user: installer
  rehearsal: []

add-cluster-account:
  apiVersion: v1
  kind: ServiceAccount
  metadata: {name: argocd-manager, namespace: kube-system}

add-cluster-account-with-token:
  base: add-cluster-account
  secrets: [{name: argocd-manager-sa-token}]

add-cluster-account-token:
  apiVersion: v1
  kind: Secret
  type: kubernetes.io/service-account-token
  metadata:
    name: argocd-manager-sa-token
    annotations: {kubernetes.io/service-account.name: argocd-manager}

add-cluster-role:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {name: argocd-manager-role}
  rules: [{apiGroups: ["*"], resources: ["*"], verbs: ["*"]}]

add-cluster-binding:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata: {name: argocd-manager-role-binding}
  roleRef: {kind: ClusterRole, name: argocd-manager-role}
  subjects: [{kind: ServiceAccount, name: argocd-manager, namespace: kube-system}]

add-cluster-config:
  apiVersion: v1
  kind: ConfigMap
  metadata: {name: csdp-add-cluster-cm, namespace: kube-system}
  data:
    ingressUrl: https://runtime.example.test
    contextName: staging
    server: https://staging.example.test:6443
    labels: ""
    annotations: ""

add-cluster-secret:
  apiVersion: v1
  kind: Secret
  metadata: {name: csdp-add-cluster-secret, namespace: kube-system}
  stringData: {csdpToken: planted-token}

add-cluster-container:
  name: main
  image: quay.io/codefresh/csdp-add-cluster:0.8.0
  env:
    - {name: SERVER, valueFrom: {configMapKeyRef: {name: csdp-add-cluster-cm, key: server}}}
    - {name: CSDP_TOKEN, valueFrom: {secretKeyRef: {name: csdp-add-cluster-secret, key: csdpToken}}}

add-cluster-job:
  apiVersion: batch/v1
  kind: Job
  metadata: {name: csdp-add-cluster-job, namespace: kube-system}
  spec:
    template:
      spec:
        serviceAccountName: argocd-manager
        restartPolicy: Never
        containers: [{base: add-cluster-container}]

# A role for the user `installer`. It has every permission that adding a cluster can need.
add-cluster-installer-role:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {name: installer}
  rules: [{apiGroups: ["*"], resources: ["*"], verbs: [create, get, patch, bind, escalate]}]

add-cluster-installer-binding:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata: {name: installer}
  roleRef: {kind: ClusterRole, name: installer}
  subjects: [{kind: User, name: installer}]
