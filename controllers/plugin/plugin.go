// Package plugin serves the PluginRequests of one PluginRegistration.
//
// A plugin says how to provision a request and how to release it. This package
// keeps the rest of the protocol: the finalizer, the outputs and their
// conditions, the Grants, and the registration's Ready beside its Accepted.
package plugin

import (
	"context"
	"fmt"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	plugins "github.com/fleetgate/fleetgate/crds/plugins/v1alpha1"
)

// Plugin is the behaviour behind one registration. Its functions are called
// for several requests at once, but never twice at once for the same one.
type Plugin struct {
	// Registration names the PluginRegistration whose requests are served.
	Registration string

	// Provision makes the request's resources exist, and describes them. It runs
	// on every change, so it must write nothing when all is in place.
	//
	// A *Problem withdraws the outputs until the next change. Any other error
	// leaves them as they are, and is retried.
	Provision func(context.Context, *Request) (Result, error)

	// Release deletes or keeps the resources of a deleted request, by its
	// deletion policy, and names those that it still waits for. The request
	// goes once there are none. Nil means that there is nothing to release.
	Release func(context.Context, *Request) (waiting []string, err error)

	// Health is asked every minute whether the plugin can work, and its error
	// becomes the registration's Ready. Requests wait while that is False, but
	// deleted ones are still released. Nil means always.
	Health func(context.Context) error

	// ReadyMessage replaces the message of a Ready registration.
	ReadyMessage string

	// Watches lists the kinds that Provision and Release read or write.
	Watches []Watch
}

// Watch serves a request again when an object that it depends on changes.
type Watch struct {
	// Kind is an empty object of the kind to watch.
	Kind client.Object
	// Names returns the objects that a request depends on, whether they exist
	// or not. Those of a namespaced kind are in the request's namespace.
	Names func(*Request) []string
	// NameOf gives the name by which Names knows an object. Nil means its own.
	NameOf func(client.Object) string
}

// Result describes what a plugin provides for a request.
type Result struct {
	// Outputs are published, and OutputsReady becomes True.
	Outputs map[string]string
	// NotReady says why the resources do not work yet, though the outputs can be used.
	NotReady *Problem
	// Summary holds facts for people. The claim repeats its warnings and errors in its Ready message.
	Summary []plugins.SummaryItem
	// Links lead to pages about the resources.
	Links []plugins.Link
	// Resources lists what was created, and what Orphan does to it.
	Resources []plugins.Resource
	// PodLabels select the pods that run for the request.
	PodLabels map[string]string
	// RequeueAfter serves the request again after that time, for resources that cannot be watched.
	RequeueAfter time.Duration
}

// The reasons of a request's conditions that the protocol defines. A plugin may add its own.
const (
	ReasonInvalidParameters = "InvalidParameters"
	ReasonBlocked           = "Blocked"
	ReasonGrantRejected     = "GrantRejected"
)

// Problem is a state that trying again does not change. It becomes a False condition.
type Problem struct {
	// Reason is one word in UpperCamelCase.
	Reason  string
	Message string
}

func (p *Problem) Error() string { return p.Reason + ": " + p.Message }

// InvalidParameters returns the Problem of a request that has to be corrected.
func InvalidParameters(format string, args ...any) *Problem {
	return &Problem{Reason: ReasonInvalidParameters, Message: fmt.Sprintf(format, args...)}
}

// Blocked returns the Problem of a request that waits for something else.
func Blocked(format string, args ...any) *Problem {
	return &Problem{Reason: ReasonBlocked, Message: fmt.Sprintf(format, args...)}
}
