# To Helm this Job is part of the manifest.
expect: quiet
write: {helmRelease: {objects: [{base: migration, metadata: {annotations: {helm.sh/hook: null, argocd.argoproj.io/hook: PreSync}}}, {base: database}]}}
