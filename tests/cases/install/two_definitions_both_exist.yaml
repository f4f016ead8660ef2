# Whichever of the two is meant, the Secret is there.
rule: release-reference-missing
expect: quiet
check: {files: {prod.yaml: [{base: database}], staging.yaml: [{base: database, stringData: {user: shop}}], web.yaml: [{base: web}]}}
