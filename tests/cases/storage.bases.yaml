default-storage-class:
  base: storage-class
  metadata: {annotations: {storageclass.kubernetes.io/is-default-class: "true"}}

manual-class:
  base: storage-class
  metadata: {name: manual}
  provisioner: kubernetes.io/no-provisioner

manual-volume:
  apiVersion: v1
  kind: PersistentVolume
  metadata: {name: disk}
  spec: {storageClassName: manual, accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, hostPath: {path: /disk}}

manual-claim:
  base: claim
  spec: {storageClassName: manual}

manual-set:
  base: stateful-set
  spec: {replicas: 2, volumeClaimTemplates: [{base: manual-claim}]}

pod-mounting-data:
  containers: [{name: web, image: web, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]

mounter:
  base: deployment
  spec: {template: {spec: {base: pod-mounting-data}}}

# Two pods that mount claim data and refuse to share a node.
mounters-apart:
  base: mounter
  spec:
    replicas: 2
    template:
      spec:
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}
