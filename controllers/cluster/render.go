package cluster

import (
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/fleetgate/fleetgate/controllers/owned"
)

// What the brokers' StatefulSet records about the last apply.
const (
	// brokerVersionAnnotation is on the volumes too, which may outlive the cluster.
	brokerVersionAnnotation = "camunda.io/broker-version"
	requestedSizeAnnotation = "camunda.io/requested-storage-size"
	partitionsAnnotation    = "fleetgate.io/partitions"
)

// manifests is every object of a cluster but its Secrets.
type manifests struct {
	accounts    []*corev1.ServiceAccount
	services    []*corev1.Service
	brokers     *appsv1.StatefulSet
	deployments []*appsv1.Deployment
}

// render is a pure function of its arguments. A stopped cluster has no replicas.
func render(in inputs, stopped bool) manifests {
	m := manifests{accounts: in.serviceAccounts()}
	for _, p := range in.processes() {
		if stopped {
			p.Replicas = new(int32(0))
		}
		m.services = append(m.services, in.service(p))
		if p.component == zeebe {
			m.brokers = in.statefulSet(p)
		} else {
			m.deployments = append(m.deployments, in.deployment(p))
		}
	}
	return m
}

// objects lists what pods need before the workloads that create them.
func (m manifests) objects() []client.Object {
	var objects []client.Object
	for _, account := range m.accounts {
		objects = append(objects, account)
	}
	for _, service := range m.services {
		objects = append(objects, service)
	}
	objects = append(objects, m.brokers)
	for _, deployment := range m.deployments {
		objects = append(objects, deployment)
	}
	return objects
}

func (m manifests) podTemplates() []*corev1.PodTemplateSpec {
	templates := []*corev1.PodTemplateSpec{&m.brokers.Spec.Template}
	for _, deployment := range m.deployments {
		templates = append(templates, &deployment.Spec.Template)
	}
	return templates
}

func (in inputs) labels(component string) map[string]string {
	return owned.Labels(owned.ClusterLabel, in.Name, component)
}

func (in inputs) selector(component string) map[string]string {
	return owned.Selector(owned.ClusterLabel, in.Name, component)
}

func (in inputs) objectMeta(name, component string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: in.namespace, Name: name, Labels: in.labels(component)}
}

func (in inputs) service(p process) *corev1.Service {
	service := &corev1.Service{
		ObjectMeta: in.objectMeta(owned.Name(in.Name, p.component), p.component),
		Spec:       corev1.ServiceSpec{Selector: in.selector(p.component)},
	}
	for _, port := range p.ports {
		service.Spec.Ports = append(service.Spec.Ports, corev1.ServicePort{
			Name: port.name, Port: port.number, TargetPort: intstr.FromString(port.name), Protocol: corev1.ProtocolTCP,
		})
	}
	if p.component == zeebe {
		// Brokers become ready only after they have found each other.
		service.Spec.ClusterIP = corev1.ClusterIPNone
		service.Spec.PublishNotReadyAddresses = true
	}
	return service
}

func (in inputs) deployment(p process) *appsv1.Deployment {
	return &appsv1.Deployment{
		ObjectMeta: in.objectMeta(owned.Name(in.Name, p.component), p.component),
		Spec: appsv1.DeploymentSpec{
			Replicas: p.Replicas,
			Selector: &metav1.LabelSelector{MatchLabels: in.selector(p.component)},
			Template: in.podTemplate(p),
		},
	}
}

func (in inputs) statefulSet(p process) *appsv1.StatefulSet {
	meta := in.objectMeta(brokerSetName(in.Name), zeebe)
	meta.Annotations = map[string]string{
		brokerVersionAnnotation: string(in.Version),
		requestedSizeAnnotation: in.Zeebe.StorageSize.String(),
		partitionsAnnotation:    strconv.Itoa(int(*in.Zeebe.Partitions)),
	}
	return &appsv1.StatefulSet{
		ObjectMeta: meta,
		Spec: appsv1.StatefulSetSpec{
			Replicas:            p.Replicas,
			ServiceName:         owned.Name(in.Name, zeebe),
			PodManagementPolicy: appsv1.ParallelPodManagement,
			Selector:            &metav1.LabelSelector{MatchLabels: in.selector(zeebe)},
			Template:            in.podTemplate(p),
			VolumeClaimTemplates: []corev1.PersistentVolumeClaim{{
				ObjectMeta: metav1.ObjectMeta{Name: dataVolume, Labels: in.labels(zeebe)},
				Spec: corev1.PersistentVolumeClaimSpec{
					AccessModes:      []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
					StorageClassName: in.Zeebe.StorageClassName,
					Resources:        corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: *in.Zeebe.StorageSize}},
				},
			}},
			PersistentVolumeClaimRetentionPolicy: &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{
				WhenDeleted: appsv1.PersistentVolumeClaimRetentionPolicyType(in.Zeebe.PersistentVolumeClaimRetentionPolicy.WhenDeleted),
				// Suspension scales to zero.
				WhenScaled: appsv1.RetainPersistentVolumeClaimRetentionPolicyType,
			},
		},
	}
}
