# The source of chart/values.schema.json. `make manifests` adds `config` from docs/schemas/config.json.
# Null is allowed, since it is how a user removes a default. `required` and the template `forecheck.requireValues` name
# the values that the chart cannot do without.
types:
  - &text {type: [string, "null"]}
  - &switch {type: [boolean, "null"]}
  - &map {type: [object, "null"]}
  - &maps {type: [array, "null"], items: {type: object}}
  - &texts {type: [array, "null"], items: {type: string}}
  - &labels {type: [object, "null"], additionalProperties: {type: [string, number, boolean]}}
  - &port {type: integer, minimum: 1, maximum: 65535}
  - &section {type: [object, "null"], additionalProperties: false}
  - &resources
    <<: *section
    properties: {requests: *map, limits: *map, claims: *maps}

schema:
  $schema: http://json-schema.org/draft-07/schema#
  title: forecheck chart values
  type: object
  additionalProperties: false
  properties:
    # A parent chart sets these two.
    global: *map
    enabled: *switch

    image:
      <<: *section
      properties:
        repository: {type: string, minLength: 1}
        tag: {type: [string, number, "null"]}
        digest: {type: [string, "null"], pattern: "^(sha256:[0-9a-f]{64}|sha512:[0-9a-f]{128})?$"}
        pullPolicy: {enum: [Always, IfNotPresent, Never, "", null]}
        pullSecrets: *maps
    replicas: {type: [integer, string, "null"], minimum: 0, pattern: "^[0-9]+$"}
    families:
      <<: *section
      # A family that is left out would lose its permissions and keep its rules.
      required: [addcluster, arc, argocd, codefresh, precondition, registry, release]
      properties:
        {addcluster: *switch, arc: *switch, argocd: *switch, codefresh: *switch, precondition: *switch, registry: *switch, release: *switch}
    webhook:
      <<: *section
      properties:
        failurePolicy: {enum: [Fail, Ignore, "", null]}
        timeoutSeconds: {type: [integer, "null"], minimum: 0, maximum: 30}
        namespaceSelector:
          <<: *section
          properties: {matchLabels: *labels, matchExpressions: *maps}
        matchConditions:
          type: [array, "null"]
          items:
            <<: *section
            required: [name, expression]
            properties: {name: *text, expression: *text}
        annotations: *labels
    certificates:
      <<: *section
      properties: {secretName: *text, caBundle: *text, certManager: *switch, clientCA: *text}
    judgeWorkloads: {enum: [true, false, "true", "false", null]}
    extraKinds: *maps
    extraRules: *maps
    readSecrets: *switch
    secretNamespaces:
      type: [array, "null"]
      items: {type: string, pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"}
    hostNetwork: *switch
    dnsPolicy: {enum: [ClusterFirst, ClusterFirstWithHostNet, Default, None, "", null]}
    dnsConfig: *map
    port: *port
    healthPort: *port
    networkPolicy:
      <<: *section
      properties: {enabled: *switch, webhookFrom: *maps, metricsFrom: *maps, egress: *maps}
    audit:
      <<: *section
      required: [schedule, activeDeadlineSeconds]
      properties:
        enabled: *switch
        schedule: {type: string, pattern: '^\s*(@.+|(\S+\s+){4}\S+)\s*$'}
        timeZone: *text
        activeDeadlineSeconds: {type: integer, minimum: 1}
        podLabels: *labels
        podAnnotations: *labels
        resources: *resources
    monitoring: *switch
    podMonitor:
      <<: *section
      properties: {labels: *labels, interval: *text}
    prometheusRule:
      <<: *section
      properties: {labels: *labels, alertLabels: *labels, disabledAlerts: *texts}
    dashboard:
      <<: *section
      properties: {enabled: *switch, namespace: *text, labels: *labels, annotations: *labels}
    resources: *resources
    commonLabels: *labels
    commonAnnotations: *labels
    podLabels: *labels
    podAnnotations: *labels
    deploymentAnnotations: *labels
    serviceAnnotations: *labels
    serviceAccountAnnotations: *labels
    podSecurityContext: *map
    securityContext: *map
    env: *maps
    extraArgs: *texts
    extraVolumes: *maps
    extraVolumeMounts: *maps
    nodeSelector: *labels
    tolerations: *maps
    affinity:
      <<: *section
      properties: {nodeAffinity: *map, podAffinity: *map, podAntiAffinity: *map}
    topologySpreadConstraints: *maps
    priorityClassName: *text
    strategy:
      <<: *section
      properties: {type: {enum: [Recreate, RollingUpdate]}, rollingUpdate: *map}
    podDisruptionBudget:
      <<: *section
      required: [enabled, maxUnavailable]
      properties: {enabled: *switch, maxUnavailable: {type: [integer, string]}}
