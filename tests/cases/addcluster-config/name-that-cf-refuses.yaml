# Only the command line checks the name so strictly.
expect: warn
write: {base: add-cluster-config, data: {contextName: gke_shop_staging}}
