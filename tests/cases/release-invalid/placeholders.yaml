# A later step fills these in.
expect: quiet
check: {files: {all.yaml: [{base: deployment, metadata: {name: "${APP}"}, spec: {replicas: "${COUNT}"}}, {base: database, data: {a: "!"}, sops: {version: "3"}}]}}
