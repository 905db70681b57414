package cluster

import (
	"fmt"
	"slices"

	"github.com/fleetgate/fleetgate/controllers/owned"
	core "github.com/fleetgate/fleetgate/crds/core/v1"
	policy "github.com/fleetgate/fleetgate/internal/policy/cluster"
)

// The components, as they appear in names and in the component label.
const (
	zeebe      = "zeebe"
	gateway    = "gateway"
	operate    = "operate"
	tasklist   = "tasklist"
	admin      = "admin"
	connectors = "connectors"
)

var (
	webApps    = []string{operate, tasklist, admin}
	components = []string{zeebe, gateway, operate, tasklist, admin, connectors}
)

type port struct {
	name   string
	number int32
}

var (
	grpcPort       = port{"grpc", 26500}
	commandPort    = port{"command", 26501}
	internalPort   = port{"internal", 26502}
	httpPort       = port{"http", 8080}
	managementPort = port{"management", 9600}
)

// process is a component that has pods of its own. Its Workload includes what
// it inherits from the top level and from the components that it embeds.
type process struct {
	core.Workload

	component string
	profiles  []string
	ports     []port
}

func (in inputs) component(name string) core.Component {
	return map[string]core.Component{gateway: in.Gateway, operate: in.Operate, tasklist: in.Tasklist, admin: in.Admin}[name]
}

// host returns the component whose pods run the given one.
func (in inputs) host(component string) string {
	switch {
	case in.component(component).Mode != core.ModeEmbedded:
		return component
	case component == gateway:
		return zeebe
	}
	return in.host(gateway)
}

// processes returns the brokers, and then every component that gets a Deployment.
func (in inputs) processes() []process {
	all := []process{in.newProcess(zeebe, in.Zeebe.Workload, []string{"broker"}, commandPort, internalPort, managementPort)}
	if in.host(gateway) == gateway {
		all = append(all, in.newProcess(gateway, in.Gateway.Workload, []string{gateway}, grpcPort, httpPort, managementPort))
	}
	for _, app := range webApps {
		if in.host(app) == app {
			all = append(all, in.newProcess(app, in.component(app).Workload, []string{app, gateway}, httpPort, managementPort))
		}
	}
	if *in.Connectors.Enabled {
		all = append(all, in.newProcess(connectors, in.Connectors.Workload, nil, httpPort))
	}
	return all
}

func (in inputs) newProcess(component string, own core.Workload, profiles []string, ports ...port) process {
	p := process{Workload: own, component: component, profiles: profiles, ports: ports}
	inherited := in.Env
	if component == zeebe && in.host(gateway) == zeebe {
		// The brokers run the gateway by a setting, not by a profile.
		p.ports = append(p.ports, grpcPort, httpPort)
		inherited = policy.MergeEnv(inherited, in.Gateway.Env)
	}
	for _, app := range webApps {
		if app != component && in.host(app) == component {
			p.profiles = append(p.profiles, app)
			inherited = policy.MergeEnv(inherited, in.component(app).Env)
		}
	}
	p.profiles = append(p.profiles, "consolidated-auth")
	slices.Sort(p.profiles)
	p.Env = policy.MergeEnv(inherited, own.Env)
	p.Pod = policy.MergePod(in.Pod, own.Pod)
	return p
}

// address returns the host and port under which pods reach a component.
func (in inputs) address(component string, p port) string {
	return fmt.Sprintf("%s.%s.svc:%d", owned.Name(in.Name, in.host(component)), in.namespace, p.number)
}

// brokerSetName is cut earlier than other names: the StatefulSet controller
// puts it and 11 more characters into a label, or else creates no pod.
func brokerSetName(cluster string) string {
	const limit, suffix, digits = 52, "-" + zeebe, 10
	return owned.Shorten(cluster, limit-len(suffix), digits) + suffix
}
