apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: '{{ .Release.Name }}'
spec:
  selector:
    matchLabels: { app: '{{ .Release.Name }}' }
  template:
    metadata:
      labels: { app: '{{ .Release.Name }}' }
    spec:
      containers:
        - name: agent
          image: '{{ .Values.image }}'
          volumeMounts: [{ name: logs, mountPath: /var/log, readOnly: true }]
      volumes: [{ name: logs, hostPath: { path: /var/log } }]
