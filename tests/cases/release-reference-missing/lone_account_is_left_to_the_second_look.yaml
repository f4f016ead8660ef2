expect: quiet
write: {base: unready-web, status: null, spec: {template: {spec: {serviceAccountName: web}}}}
