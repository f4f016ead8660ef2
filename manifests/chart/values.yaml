# docs/chart.md explains these settings.

image:
  repository: forecheck
  # Defaults to the chart's appVersion.
  tag: ""
  # For example sha256:0123… It wins over the tag.
  digest: ""
  pullPolicy: IfNotPresent
  # For example [{name: registry-login}].
  pullSecrets: []

replicas: 2

# The config file: see docs/configuration.md.
config: {}

# With false, a family's rules are off, and the webhook entries and permissions that only they need are left out.
families:
  addcluster: true
  arc: true
  argocd: true
  codefresh: true
  precondition: true
  registry: true
  release: true

webhook:
  # Ignore or Fail, for every write. By default only new or relabelled runner sets fail closed. With config.warnOnly nothing does.
  failurePolicy: ""
  # 1 to 30, for every entry. With 0, each has its own, of 2 to 5 seconds.
  timeoutSeconds: 0
  # Narrows every entry further, with matchLabels or matchExpressions.
  namespaceSelector: {}
  # For example [{name: not-the-restore, expression: "request.userInfo.username != 'restore'"}].
  matchConditions: []
  # For both webhook configurations.
  annotations: {}

certificates:
  # By default forecheck makes and renews its own. To serve another, name its kubernetes.io/tls Secret,
  secretName: ""
  # and give the CA that signed it, in PEM, unless something else fills in caBundle.
  caBundle: ""
  # Or let cert-manager issue it, from a self-signed CA.
  certManager: false
  # A CA in PEM. If given, only callers with a client certificate from it are answered.
  clientCA: ""

# With false, workloads, claims and Ingresses are judged only in Helm releases, and not when they are written alone.
judgeWorkloads: true

# More kinds to send to the webhook, for the preconditions that `config` declares by kind: see docs/preconditions.md.
# For example [{apiGroups: [kafka.strimzi.io], resources: [kafkatopics]}].
extraKinds: []

# More RBAC rules, for the objects that preconditions name.
# For example [{apiGroups: [kafka.strimzi.io], resources: [kafkas], verbs: [get, list]}].
extraRules: []

# With false, forecheck may read no Secret of yours, and the rules that need one say "could not check".
readSecrets: true
# If any are listed, it may read Secrets only in these namespaces. They have to exist.
secretNamespaces: []

# For an API server that cannot reach pod addresses, as on EKS with a custom CNI.
hostNetwork: false
# Defaults to ClusterFirstWithHostNet on the host network.
dnsPolicy: ""
dnsConfig: {}
# The port that the API server calls.
port: 8443
# The port of /healthz, /readyz and /metrics.
healthPort: 8080

networkPolicy:
  enabled: false
  # The peers that may call each port. An empty list allows all. For example [{ipBlock: {cidr: 172.16.0.0/28}}].
  webhookFrom: []
  metricsFrom: []
  # Egress rules. An empty list leaves egress open. Any other has to allow the API server and DNS.
  egress: []

# A CronJob that writes the cluster's standing findings as PolicyReports. It needs the CRDs of
# OpenReports or of the Kubernetes policy working group.
audit:
  enabled: false
  schedule: "17 * * * *"
  timeZone: ""
  activeDeadlineSeconds: 1800
  podLabels: {}
  podAnnotations: {}
  resources:
    requests: {cpu: 50m, memory: 128Mi}
    limits: {memory: 512Mi}

# A PodMonitor and a PrometheusRule, for the Prometheus operator.
monitoring: false
podMonitor:
  # kube-prometheus-stack selects both objects by {release: NAME-OF-ITS-RELEASE}.
  labels: {}
  interval: ""
prometheusRule:
  labels: {}
  # Added to each alert, for routing.
  alertLabels: {}
  # For example [ForecheckDenials].
  disabledAlerts: []
# A ConfigMap for Grafana's dashboard sidecar.
dashboard:
  enabled: false
  # Defaults to the release's namespace.
  namespace: ""
  # Defaults to {grafana_dashboard: "1"}.
  labels: {}
  annotations: {}

resources:
  requests: {cpu: 50m, memory: 64Mi}
  limits: {memory: 256Mi}

# For every object and pod.
commonLabels: {}
# For every object.
commonAnnotations: {}
podLabels: {}
podAnnotations: {}
deploymentAnnotations: {}
serviceAnnotations: {}
serviceAccountAnnotations: {}

podSecurityContext:
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}

# For example HTTPS_PROXY, NO_PROXY or FORECHECK_LOG.
env: []
# More flags for `forecheck serve`.
extraArgs: []
extraVolumes: []
extraVolumeMounts: []

nodeSelector: {}
tolerations: []
affinity: {}
# By default, replicas prefer different nodes and zones.
topologySpreadConstraints: []
priorityClassName: ""
# By default a rollout adds a pod first. On the host network it stops one first, to free its ports.
strategy: {}
podDisruptionBudget:
  enabled: true
  maxUnavailable: 1
