# The release has drawn this warning already.
rule: release-reference-missing
expect: quiet
cluster: [{helmRelease: {objects: [{base: web}]}}]
fieldManager: helm
write: {base: web, metadata: {annotations: {base: helm-marks}}}
