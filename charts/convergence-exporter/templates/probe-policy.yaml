{{- /* Kubernetes has had these kinds since 1.30. Before that, such a write is stored and ignored. */}}
{{- if and .Values.rbac.create (include "convergence.probeNamespace" .) (semverCompare ">=1.30.0-0" .Capabilities.KubeVersion.Version) }}
{{- $name := printf "%s.%s.probe" .Release.Namespace (include "convergence.name" .) }}
{{- $metadata := omit (include "convergence.metadata" (dict "root" . "name" $name) | fromYaml) "namespace" }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  {{- toYaml $metadata | nindent 2 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [config.gatekeeper.sh]
        apiVersions: ["*"]
        resources: [configs]
        resourceNames: [convergence-probe]
        operations: [CREATE, UPDATE]
  validations:
    - expression: has(request.dryRun) && request.dryRun
      message: the Config convergence-probe is only for dry runs
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  {{- toYaml $metadata | nindent 2 }}
spec:
  policyName: {{ quote $name }}
  validationActions: [Deny]
{{- end }}
