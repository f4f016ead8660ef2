# What one object can make forecheck decode is bounded.
expect: unchecked
write:
  apiVersion: run.tanzu.vmware.com/v1alpha3
  kind: TanzuKubernetesCluster
  metadata: {name: shop}
  spec:
    settings:
      network:
        trust:
          additionalTrustedCAs: [
            {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a},
            {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a},
            {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a},
            {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a},
            {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a},
            {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a},
            {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a},
            {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a},
            {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a},
            {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a},
            {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a},
            {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a},
            {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a},
            {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a},
            {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a},
            {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a},
            {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a},
            {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a},
            {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a},
            {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a},
            {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a},
            {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a},
            {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a}, {data: a},
          ]
