apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: authorities.certificates.example.com
spec:
  group: certificates.example.com
  scope: Cluster
  names: { kind: Authority, plural: authorities }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true }
