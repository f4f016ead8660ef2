expect: quiet
cluster: [{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: team, namespace: argocd}, spec: {sourceRepos: ["https://git.example.test/shop"], destinations: [{name: in-cluster, namespace: "sh*"}]}}]
write: {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: shop}, spec: {project: team, source: {repoURL: "https://git.example.test/shop.git", path: a}, destination: {server: "https://kubernetes.default.svc", namespace: shop}}}
