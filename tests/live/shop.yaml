# Much of this is changed by the API server: defaults, quantities, zero values and empty ones.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {app: web, app.kubernetes.io/managed-by: someone}
spec:
  replicas: 2
  paused: false
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web, tier: front}
      annotations:
    spec:
      hostNetwork: no
      nodeSelector: {disk: ssd, zone: a}
      tolerations: []
      securityContext: {}
      containers:
        - name: web
          image: web:1
          imagePullPolicy: ""
          args: [--verbose, --port=80]
          env:
            - {name: PASSWORD, value: hunter2}
            - {name: EMPTY, value: ""}
            - {name: MODE, value: fast}
          ports:
            - {name: http, containerPort: 80}
            - {name: dns, containerPort: 53, protocol: UDP}
          resources:
            limits: {cpu: 0.5, memory: 1024Mi}
            requests: {cpu: 1e-1, memory: 0.5Gi}
          readinessProbe: {httpGet: {port: http}, timeoutSeconds: 0, initialDelaySeconds: 5}
          livenessProbe: {tcpSocket: {port: 80}}
      volumes:
        - {name: scratch, emptyDir: {sizeLimit: 1000M}}
        - {name: settings, configMap: {name: settings, defaultMode: 0440}}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  type: NodePort
  clusterIP: ""
  selector: {app: web, tier: front}
  ports:
    - {name: http, port: 80, targetPort: 0, nodePort: null}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {colour: red, blank: "", yes: "a key that YAML reads as true"}
---
apiVersion: v1
kind: Pod
metadata: {name: lone}
spec:
  tolerations: [{key: spot, operator: Exists}]
  containers:
    - {name: lone, image: lone, resources: {limits: {cpu: 2000m}}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: bounds}
spec:
  limits: [{type: Container, max: {ephemeral-storage: 1Gi}}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  selector:
    matchLabels: {app: db}
  template:
    metadata:
      labels: {app: db}
    spec:
      containers: [{name: db, image: db}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2048Mi}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec:
  template:
    spec: {restartPolicy: Never, containers: [{name: migrate, image: migrate}]}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 9
  targetCPUUtilizationPercentage: 70
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: viewers}
roleRef: {apiGroup: "", kind: ClusterRole, name: view}
subjects: [{kind: User, name: a}, {kind: User, name: b}]
