# Checked against Prometheus Operator v0.93.0. It leaves a paused resource alone.
preconditions:
  - name: prometheus-operator-prometheus
    match: {apiVersion: monitoring.coreos.com/v1, kind: Prometheus}
    requires:
      - &class
        storageClass: {name: {from: spec.storage.volumeClaimTemplate.spec.storageClassName}}
        unless: {spec.paused: true}
        remedy: Create the StorageClass, or name one that the cluster has.
      - &default-class
        storageClass: {default: true}
        when:
          spec.storage.volumeClaimTemplate.spec.storageClassName: null
          spec.storage.volumeClaimTemplate.spec.selector: null
          spec.storage.volumeClaimTemplate.spec.volumeName: null
          # Either of these beats the claim template.
          spec.storage.emptyDir: null
          spec.storage.ephemeral: null
        unless: {spec.paused: true, spec.storage.volumeClaimTemplate.spec.resources: null}
        remedy: Name a class in the volumeClaimTemplate, or make one the default.
      # The pods mount these, and do not start without them.
      - &secrets
        secret: {name: {from: "spec.secrets[*]"}}
        unless: {spec.paused: true}
        remedy: Create the Secret, or remove it from spec.secrets.
      - &config-maps
        configMap: {name: {from: "spec.configMaps[*]"}}
        unless: {spec.paused: true}
        remedy: Create the ConfigMap, or remove it from spec.configMaps.
      - &account
        object: {apiVersion: v1, kind: ServiceAccount, name: {from: spec.serviceAccountName}}
        unless: {spec.paused: true, spec.serviceAccountName: default}
        remedy: Create the ServiceAccount, or correct serviceAccountName.
      - &scrape-configs
        secret:
          name: {from: spec.additionalScrapeConfigs.name}
          keys: [{from: spec.additionalScrapeConfigs.key}]
        unless: {spec.paused: true, spec.additionalScrapeConfigs.optional: true}
        remedy: &create-key Provide the Secret and the key, or correct the reference.
      - secret:
          name: {from: spec.additionalAlertManagerConfigs.name}
          keys: [{from: spec.additionalAlertManagerConfigs.key}]
        unless: {spec.paused: true, spec.additionalAlertManagerConfigs.optional: true}
        remedy: *create-key
      - secret:
          name: {from: spec.additionalAlertRelabelConfigs.name}
          keys: [{from: spec.additionalAlertRelabelConfigs.key}]
        unless: {spec.paused: true, spec.additionalAlertRelabelConfigs.optional: true}
        remedy: *create-key
      # objectStorageConfigFile overrides the Secret, here and in a ThanosRuler.
      - secret:
          name: {from: spec.thanos.objectStorageConfig.name}
          keys: [{from: spec.thanos.objectStorageConfig.key}]
        when: {spec.thanos.objectStorageConfigFile: null}
        unless: {spec.paused: true, spec.thanos.objectStorageConfig.optional: true}
        remedy: *create-key

  - name: prometheus-operator-agent
    match: {apiVersion: monitoring.coreos.com/v1alpha1, kind: PrometheusAgent}
    requires: [*class, *default-class, *secrets, *config-maps, *account, *scrape-configs]

  - name: prometheus-operator-alertmanager
    match: {apiVersion: monitoring.coreos.com/v1, kind: Alertmanager}
    requires:
      - *class
      - *default-class
      - *secrets
      - *config-maps
      # The Secret of the default name may be absent on purpose, and alertmanagerConfiguration overrides the Secret.
      - secret: {name: {from: spec.configSecret}, keys: [alertmanager.yaml]}
        when: {spec.alertmanagerConfiguration: null}
        unless: {spec.paused: true}
        remedy: Provide a Secret with the key alertmanager.yaml, or correct configSecret. Until then, the operator uses a default configuration that drops alerts.

  - name: prometheus-operator-thanos-ruler
    match: {apiVersion: monitoring.coreos.com/v1, kind: ThanosRuler}
    requires:
      - *class
      - *default-class
      - secret:
          name: {from: spec.objectStorageConfig.name}
          keys: [{from: spec.objectStorageConfig.key}]
        when: {spec.objectStorageConfigFile: null}
        unless: {spec.paused: true, spec.objectStorageConfig.optional: true}
        remedy: *create-key

  - name: prometheus-operator-service-monitor
    match: {apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor}
    requires:
      - object:
          apiVersion: v1
          kind: Service
          name: "*"
          namespace: {from: "spec.namespaceSelector.matchNames[0]", default: ""}
          labels: {from: spec.selector.matchLabels}
          has: {"spec.ports[*].name": {from: "spec.endpoints[*].port"}}
        when: {spec.namespaceSelector.any: [false, null], "spec.namespaceSelector.matchNames[1]": null}
        remedy: Make port the name of one of the Service's ports, and not its number. Until then nothing is scraped there.
