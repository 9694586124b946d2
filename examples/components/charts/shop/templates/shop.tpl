apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels:
      app: {{ .Release.Name }}
  template:
    metadata:
      labels:
        app: {{ .Release.Name }}
    spec:
      containers:
        - name: shop
          image: {{ .Values.image }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
spec:
  selector:
    app: {{ .Release.Name }}
  ports:
    - port: 8443
{{- if .Capabilities.APIVersions.Has "certificates.example.com/v1/Certificate" }}
---
apiVersion: certificates.example.com/v1
kind: Certificate
metadata:
  name: {{ .Release.Name }}
spec:
  host: {{ .Values.host }}
{{- end }}
