package cluster

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

const (
	// camundaUser is the user and group of Camunda's images.
	camundaUser int64 = 1001
	dataVolume        = "data"
	// startBroker gives a broker the ordinal of its pod as its id.
	startBroker = `export CAMUNDA_CLUSTER_NODEID="${HOSTNAME##*-}"; exec /usr/local/camunda/bin/camunda`
)

// podTemplate meets the restricted Pod Security level.
func (in inputs) podTemplate(p process) corev1.PodTemplateSpec {
	pod := corev1.PodSpec{
		ServiceAccountName: in.accountOf(p.component).name,
		SecurityContext: &corev1.PodSecurityContext{
			RunAsNonRoot:   new(true),
			RunAsUser:      new(camundaUser),
			RunAsGroup:     new(camundaUser),
			FSGroup:        new(camundaUser),
			SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
		},
		Containers: []corev1.Container{in.container(p)},
	}
	in.mountVolumes(&pod, p)
	if scheduling := p.Scheduling; scheduling != nil {
		pod.Tolerations = scheduling.Tolerations
		if scheduling.NodeAffinity != nil || scheduling.PodAffinity != nil {
			pod.Affinity = &corev1.Affinity{NodeAffinity: scheduling.NodeAffinity, PodAffinity: scheduling.PodAffinity}
		}
	}
	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{
			Labels:      union(p.PodLabels, in.identityLabels(p.component), in.labels(p.component)),
			Annotations: union(p.PodAnnotations),
		},
		Spec: pod,
	}
}

func (in inputs) container(p process) corev1.Container {
	container := corev1.Container{
		Name:      "camunda",
		Image:     in.CamundaImage,
		Env:       in.environment(p),
		EnvFrom:   p.ExtraEnvFrom,
		Resources: *cmp.Or(p.Resources, &corev1.ResourceRequirements{}),
		SecurityContext: &corev1.SecurityContext{
			AllowPrivilegeEscalation: new(false),
			ReadOnlyRootFilesystem:   new(true),
			Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		},
	}
	for _, port := range p.ports {
		container.Ports = append(container.Ports, corev1.ContainerPort{Name: port.name, ContainerPort: port.number, Protocol: corev1.ProtocolTCP})
	}
	if p.component == connectors {
		// No liveness probe: it would fail, and restart them, whenever the gateway is away.
		container.Name, container.Image = connectors, in.ConnectorsImage
		container.ReadinessProbe = probe("readiness", httpPort, 10)
		return container
	}
	container.StartupProbe = probe("startup", managementPort, 5)
	container.StartupProbe.FailureThreshold = 60
	container.ReadinessProbe = probe("readiness", managementPort, 10)
	container.LivenessProbe = probe("liveness", managementPort, 30)
	if p.component == zeebe {
		container.Command = []string{"bash", "-c", startBroker}
	}
	return container
}

func probe(group string, p port, periodSeconds int32) *corev1.Probe {
	return &corev1.Probe{
		ProbeHandler:  corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: "/actuator/health/" + group, Port: intstr.FromInt32(p.number)}},
		PeriodSeconds: periodSeconds,
	}
}

func (in inputs) mountVolumes(pod *corev1.PodSpec, p process) {
	container := &pod.Containers[0]
	mount := func(name, path string, source corev1.VolumeSource) {
		pod.Volumes = append(pod.Volumes, corev1.Volume{Name: name, VolumeSource: source})
		container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: name, MountPath: path, ReadOnly: source.Secret != nil})
	}
	scratch := corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}

	mount("tmp", "/tmp", scratch)
	if p.component == connectors {
		return
	}
	if in.elasticsearch != nil && in.elasticsearch.CASecretRef != nil {
		mount("es-ca", caDirectory, secretVolume(*in.elasticsearch.CASecretRef))
	}
	mount("exporters", "/exporters", scratch)
	if p.component != zeebe {
		return
	}
	if in.bucket != nil && in.bucket.GCS != nil && in.bucket.GCS.Auth.Credentials != nil {
		mount("gcs-key", gcsKeyDirectory, secretVolume(in.bucket.GCS.Auth.Credentials.SecretRef))
	}
	container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: dataVolume, MountPath: "/usr/local/camunda/data"})
}

// secretVolume holds one key, since the Secret of a CA may hold its private key too.
func secretVolume(ref core.LocalSecretKeyRef) corev1.VolumeSource {
	return corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{
		SecretName: ref.Name,
		Items:      []corev1.KeyToPath{{Key: ref.Key, Path: ref.Key}},
	}}
}
