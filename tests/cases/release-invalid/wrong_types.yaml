# Every wrong type is named at once, and no value of a Secret is.
expect: deny
write: {helmRelease: {objects: [{base: deployment, spec: {replicas: "2", template: {spec: {tolerations: {}}}}}, {base: database, stringData: {password: 123456}}]}}
