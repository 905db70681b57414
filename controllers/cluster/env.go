package cluster

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	core "github.com/fleetgate/fleetgate/crds/core/v1"
)

// variables collects the environment of one container.
type variables []corev1.EnvVar

// set adds a variable unless its value is empty. The value stays text: the
// kubelet would replace $(NAME) in it with another variable, a secret one too.
func (v *variables) set(name, value string) {
	if value != "" {
		*v = append(*v, corev1.EnvVar{Name: name, Value: strings.ReplaceAll(value, "$", "$$")})
	}
}

func (v *variables) setInt(name string, value int32) {
	v.set(name, strconv.Itoa(int(value)))
}

func (v *variables) setSecret(name string, ref core.LocalSecretKeyRef) {
	*v = append(*v, corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{
		LocalObjectReference: corev1.LocalObjectReference{Name: ref.Name},
		Key:                  ref.Key,
	}}})
}

func (v *variables) setCredentials(prefix string, ref core.LocalCredentialsRef) {
	v.setSecret(prefix+"USERNAME", core.LocalSecretKeyRef{Name: ref.Name, Key: ref.UsernameKey})
	v.setSecret(prefix+"PASSWORD", core.LocalSecretKeyRef{Name: ref.Name, Key: ref.PasswordKey})
}

func (v *variables) setList(prefix string, values []string) {
	for i, value := range values {
		v.set(prefix+strconv.Itoa(i), value)
	}
}

// overriddenBy puts extra last, where its values can refer to every generated variable.
func (v *variables) overriddenBy(extra []corev1.EnvVar) []corev1.EnvVar {
	overridden := make(map[string]bool, len(extra))
	for _, variable := range extra {
		overridden[variable.Name] = true
	}
	kept := slices.DeleteFunc(*v, func(variable corev1.EnvVar) bool { return overridden[variable.Name] })
	return append(kept, extra...)
}

func (in inputs) environment(p process) []corev1.EnvVar {
	var env variables
	if in.License != nil {
		env.setSecret("CAMUNDA_LICENSE_KEY", in.localRef(*in.License, licenseMirror))
	}
	if p.component == connectors {
		in.connectorsEnv(&env)
	} else {
		env.set("SPRING_PROFILES_ACTIVE", strings.Join(p.profiles, ","))
		env.set("JAVA_TOOL_OPTIONS", "-XX:+ExitOnOutOfMemoryError")
		env.set("CAMUNDA_API_GRPC_ADDRESS", "0.0.0.0")
		in.membershipEnv(&env, p)
		in.secondaryStorageEnv(&env)
		in.securityEnv(&env)
		in.backupEnv(&env, p)
	}
	return env.overriddenBy(p.ExtraEnv)
}

func (in inputs) membershipEnv(env *variables, p process) {
	const prefix = "CAMUNDA_CLUSTER_"
	brokers := make([]string, *in.Zeebe.Replicas)
	set, service := brokerSetName(in.Name), in.address(zeebe, internalPort)
	for i := range brokers {
		brokers[i] = fmt.Sprintf("%s-%d.%s", set, i, service)
	}
	env.set(prefix+"NAME", in.Name)
	env.setInt(prefix+"SIZE", *in.Zeebe.Replicas)
	env.setInt(prefix+"PARTITIONCOUNT", *in.Zeebe.Partitions)
	env.setInt(prefix+"REPLICATIONFACTOR", *in.Zeebe.ReplicationFactor)
	env.set(prefix+"INITIALCONTACTPOINTS", strings.Join(brokers, ","))

	if p.component == zeebe {
		env.set("ZEEBE_BROKER_GATEWAY_ENABLE", strconv.FormatBool(in.host(gateway) == zeebe))
		return
	}
	podName := &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: "metadata.name"}
	*env = append(*env, corev1.EnvVar{Name: prefix + "GATEWAYID", ValueFrom: &corev1.EnvVarSource{FieldRef: podName}})
}

func (in inputs) connectorsEnv(env *variables) {
	const prefix = "CAMUNDA_CLIENT_"
	env.set(prefix+"MODE", "selfManaged")
	env.set(prefix+"GRPCADDRESS", "http://"+in.address(gateway, grpcPort))
	env.set(prefix+"RESTADDRESS", "http://"+in.address(gateway, httpPort))
	if in.OIDC == nil {
		env.set(prefix+"AUTH_METHOD", string(core.AuthBasic))
		env.set(prefix+"AUTH_USERNAME", adminUser)
		env.setSecret(prefix+"AUTH_PASSWORD", in.adminRef(passwordKey))
		return
	}
	env.set(prefix+"AUTH_METHOD", string(core.AuthOIDC))
	env.set(prefix+"AUTH_CLIENTID", in.OIDC.ClientID)
	env.setSecret(prefix+"AUTH_CLIENTSECRET", in.clientSecretRef())
	env.set(prefix+"AUTH_ISSUERURL", in.OIDC.IssuerURL)
	env.set(prefix+"AUTH_AUDIENCE", in.OIDC.Audience)
}
