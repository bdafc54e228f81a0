# The projector holds no key, and its position is in the database.
apiVersion: apps/v1
kind: Deployment
metadata: { name: croupier-projector }
spec:
  replicas: 1
  selector:
    matchLabels: &projector { app.kubernetes.io/component: projector }
  template:
    metadata: { labels: *projector }
    spec:
      containers:
        - name: croupier
          image: croupier
          args: [serve, projector]
          envFrom:
            - configMapRef: { name: croupier }
            - secretRef: { name: croupier-projector }
          resources:
            requests: { cpu: 500m, memory: 512Mi }
