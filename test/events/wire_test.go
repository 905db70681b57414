package events_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"

	"k8s.io/client-go/rest"
)

// wire sits between a manager and the API server. It records the requests,
// and can cut the manager off from Events.
type wire struct {
	mu       sync.Mutex
	requests []string
	watches  []context.CancelFunc
	severed  bool
	// intercept, if set before the manager starts, sees each request but a watch of Events.
	intercept func(*http.Request)
}

func (w *wire) tap(config *rest.Config) *rest.Config {
	config = rest.CopyConfig(config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return tapped{w, next} })
	return config
}

// count returns how many requests had this method, and a path that ends in suffix.
func (w *wire) count(method, suffix string) (n int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, request := range w.requests {
		if strings.HasPrefix(request, method+" ") && strings.HasSuffix(request, suffix) {
			n++
		}
	}
	return n
}

func (w *wire) sever(severed bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.severed = severed
	for _, cancel := range w.watches {
		cancel()
	}
}

func (w *wire) record(method, path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.requests = append(w.requests, method+" "+path)
}

type tapped struct {
	*wire
	next http.RoundTripper
}

func (t tapped) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Query().Get("watch") != "true" || !strings.HasSuffix(request.URL.Path, "/events") {
		if t.intercept != nil {
			t.intercept(request)
		}
		t.record(request.Method, request.URL.Path)
		return t.next.RoundTrip(request)
	}

	ctx, cancel := context.WithCancel(request.Context())
	t.mu.Lock()
	t.watches = append(t.watches, cancel)
	severed := t.severed
	t.mu.Unlock()
	if severed {
		return nil, errors.New("severed by the test")
	}
	t.record("WATCH", request.URL.Path)
	response, err := t.next.RoundTrip(request.WithContext(ctx))
	if err == nil {
		response.Body = closeReporter{response.Body, func() { t.record("UNWATCH", request.URL.Path) }}
	}
	return response, err
}

type closeReporter struct {
	io.ReadCloser
	closed func()
}

func (c closeReporter) Close() error {
	c.closed()
	return c.ReadCloser.Close()
}
