package workloads_test

import (
	"context"
	"net"
	"sync"
	"testing"
)

// loopbackNetwork stands in for the cluster's DNS. It knows only the names that
// tests gave to their own listeners, and looks up no other.
type loopbackNetwork struct {
	listeners sync.Map
}

// route makes "host:5432" reach a listener of the test.
func (n *loopbackNetwork) route(t *testing.T, host, listener string) {
	address := net.JoinHostPort(host, "5432")
	n.listeners.Store(address, listener)
	t.Cleanup(func() { n.listeners.Delete(address) })
}

func (n *loopbackNetwork) dial(ctx context.Context, _, address string) (net.Conn, error) {
	route, _ := n.listeners.Load(address)
	listener, known := route.(string)
	if !known {
		return nil, &net.DNSError{Err: "no such host", Name: address, IsNotFound: true}
	}
	return new(net.Dialer).DialContext(ctx, "tcp", listener)
}
