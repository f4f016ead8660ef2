# Nothing waits for the Deployment, so its pods start once the hook has been created.
expect: quiet
write: {helmRelease: {objects: [{base: web}, {base: database, metadata: {annotations: {helm.sh/hook: post-install}}}]}}
