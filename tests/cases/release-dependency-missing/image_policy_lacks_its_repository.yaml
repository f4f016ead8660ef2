# It finds no tag.
expect: warn
check:
  offline: true
  complete: true
  files:
    all.yaml:
      - {apiVersion: v1, kind: Namespace, metadata: {name: edge}}
      - {apiVersion: image.toolkit.fluxcd.io/v1, kind: ImagePolicy, metadata: {name: a}, spec: {imageRepositoryRef: {name: web}}}
