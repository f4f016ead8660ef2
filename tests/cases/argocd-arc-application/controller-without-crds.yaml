# Without the CRDs, client-side apply works.
expect: quiet
write: {base: controller-application, spec: {syncPolicy: null, source: {helm: {skipCrds: true}}}}
