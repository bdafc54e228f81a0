# Creates the missing topics and verifies the rest, as a Kafka user that may create them.
apiVersion: batch/v1
kind: Job
metadata: { name: croupier-topics }
spec:
  # A job cannot be changed, so it is cleared away before the next apply.
  ttlSecondsAfterFinished: 300
  template:
    spec:
      restartPolicy: OnFailure
      containers:
        - name: croupier
          image: croupier
          args: [topics, --partitions, "16", --replication, "3"]
          envFrom:
            - configMapRef: { name: croupier }
            - secretRef: { name: croupier-topics }
          resources:
            requests: { cpu: 100m, memory: 128Mi }
