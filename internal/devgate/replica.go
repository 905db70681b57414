package devgate

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/fleetgate/fleetgate/certs"
	"github.com/fleetgate/fleetgate/internal/server"
)

// Replica is a running server.
type Replica struct {
	// Address is the host and port of its webhooks.
	Address string
	// Done is closed when it has stopped, whether asked to or not.
	Done <-chan struct{}

	cancel context.CancelFunc
	err    error
}

// StartReplica runs a server on a free loopback port, and returns once it is ready.
// The context bounds only that wait.
func (g *Gate) StartReplica(ctx context.Context, opts server.Options) (*Replica, error) {
	address, err := freeAddress()
	if err != nil {
		return nil, err
	}
	opts.BindAddress, opts.WebhookPort = loopback, address.Port
	opts.Certificate = &certs.Keeper{
		Source:   func(context.Context) (*tls.Certificate, error) { return g.Certificate, nil },
		Interval: time.Hour,
	}

	running, cancel := context.WithCancel(context.WithoutCancel(ctx))
	s, err := server.New(running, g.config, opts)
	if err != nil {
		cancel()
		return nil, err
	}
	done := make(chan struct{})
	r := &Replica{Address: address.String(), Done: done, cancel: cancel}
	go func() {
		defer close(done)
		r.err = s.Run(running)
	}()

	var unready error
	err = wait.PollUntilContextTimeout(ctx, pollInterval, patience, true, func(context.Context) (bool, error) {
		select {
		case <-done:
			return false, errors.New("it stopped")
		default:
			unready = s.Ready()
			return unready == nil, nil
		}
	})
	if err != nil {
		return nil, fmt.Errorf("start fleetgate: %w", errors.Join(err, unready, r.Stop()))
	}
	return r, nil
}

// Stop ends the replica, waits for it, and returns the error that it failed with, if any.
func (r *Replica) Stop() error {
	r.cancel()
	<-r.Done
	return r.err
}

func freeAddress() (*net.TCPAddr, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.ParseIP(loopback)})
	if err != nil {
		return nil, err
	}
	return listener.Addr().(*net.TCPAddr), listener.Close()
}
